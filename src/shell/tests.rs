//! The panels, driven with no display.
