//! A run over time: inputs, keyframes, seeking and reloading.
