//! Channel differences to the object and the stage that changed.
