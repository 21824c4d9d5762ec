//! Checks shaders against scenes with no device.
