//! Two images to a verdict, on the CPU.
//!
//! Integer samples are taken as sRGB, and float samples as linear light. Verdicts and figures are
//! the same on every CPU.
//!
//! ```
//! use framecheck::compare::{Tolerance, compare};
//! use image::{Rgb, RgbImage};
//!
//! let grey = |level| RgbImage::from_pixel(64, 64, Rgb([level; 3])).into();
//! let criteria = Tolerance::Portable.into();
//! assert!(compare(&grey(100), &grey(101), &criteria).failure.is_none());
//! assert!(compare(&grey(100), &grey(103), &criteria).failure.is_some());
//! ```

pub use framecheck_judge::compare::{
    Criteria, Figures, FlipMap, FlipSummary, Limits, Percentile, Ppd, Rect, Region, Scores,
    Tolerance, Verdict, compare, flip,
};
