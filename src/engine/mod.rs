//! Instances, the phases of a frame, motion, collisions and the game functions.
