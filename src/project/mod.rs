//! The model of a game, and one loader per format.
