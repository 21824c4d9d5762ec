//! Adapter choice, capabilities and readback.
