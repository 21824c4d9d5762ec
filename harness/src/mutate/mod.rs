//! Mutation testing for shaders.
