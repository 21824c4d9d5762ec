//! Between numpy's arrays and images.
//!
//! The samples are copied while the GIL is held, so that no Python thread can change what is being
//! judged. numpy converts other strides, byte orders and precisions first.

use anyhow::{Result, anyhow, bail, ensure};
use framecheck_judge::frame::{Kind, Raster, check_size, grey};
use image::{DynamicImage, ImageBuffer, Luma, Pixel, Rgb, Rgba};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;

/// An array that has an image's shape.
struct Array<'py> {
    array: Bound<'py, PyAny>,
    size: (u32, u32),
    components: usize,
}

/// Integers other than `uint8` and `uint16` have no range to scale by, so they are ids.
pub fn read(pixels: &Bound<PyAny>) -> Result<Raster> {
    let array = Array::of(pixels)?;
    let dtype = array.array.getattr("dtype")?;
    let class: char = dtype.getattr("kind")?.extract()?;
    let bytes: usize = dtype.getattr("itemsize")?.extract()?;
    let (image, kind) = match (class, bytes) {
        ('u', 1) => (array.image::<u8>("uint8")?, Kind::Plain),
        ('u', 2) => (array.image::<u16>("uint16")?, Kind::Plain),
        ('f' | 'b', _) => (array.floats()?, Kind::Plain),
        ('i' | 'u', _) if array.components == 1 => (array.floats()?, Kind::Ids),
        _ => bail!("the array holds {dtype}, and colours are uint8, uint16 or floats"),
    };
    Raster::new(image, kind)
}

/// Refuses ids.
pub fn read_picture(pixels: &Bound<PyAny>) -> Result<DynamicImage> {
    let raster = read(pixels)?;
    ensure!(
        raster.kind != Kind::Ids,
        "the array holds whole numbers, and colours are uint8, uint16 or floats"
    );
    Ok(raster.frame.image)
}

pub fn write<'py, T: Element>(
    py: Python<'py>,
    shape: &[u32],
    dtype: &str,
    samples: &[T],
) -> PyResult<Bound<'py, PyAny>> {
    let array = py.import("numpy")?.call_method1("empty", (shape, dtype))?;
    PyBuffer::get(&array)?.copy_from_slice(py, samples)?;
    Ok(array)
}

impl<'py> Array<'py> {
    fn of(pixels: &Bound<'py, PyAny>) -> Result<Self> {
        let array = (pixels.py().import("numpy")?).call_method1("asarray", (pixels,))?;
        let shape = array.getattr("shape")?;
        let wrong = || {
            anyhow!(
                "the array's shape is {shape}, and an image's is (height, width) \
                 or (height, width, 1 to 4)"
            )
        };
        let (size, components) = match shape.extract::<Vec<u32>>().map_err(|_| wrong())?[..] {
            [height, width] => ((width, height), 1),
            [height, width, components @ 1..=4] => ((width, height), components as usize),
            _ => return Err(wrong()),
        };
        check_size(size)?;
        Ok(Self {
            array,
            size,
            components,
        })
    }

    fn floats(&self) -> PyResult<DynamicImage> {
        let samples = self.samples::<f32>("float32")?;
        Ok(match self.components {
            1 => grey(self.size, |at| samples[at]),
            _ => self.colours(samples),
        })
    }

    fn image<T: Element + Default>(&self, dtype: &str) -> PyResult<DynamicImage>
    where
        Luma<T>: Pixel<Subpixel = T>,
        Rgb<T>: Pixel<Subpixel = T>,
        Rgba<T>: Pixel<Subpixel = T>,
        DynamicImage: From<Buffer<Luma<T>>> + From<Buffer<Rgb<T>>> + From<Buffer<Rgba<T>>>,
    {
        let samples = self.samples::<T>(dtype)?;
        Ok(match self.components {
            1 => self.buffer::<Luma<T>>(samples).into(),
            _ => self.colours(samples),
        })
    }

    /// Two components are red and green, as in a texture.
    fn colours<T: Copy + Default>(&self, samples: Vec<T>) -> DynamicImage
    where
        Rgb<T>: Pixel<Subpixel = T>,
        Rgba<T>: Pixel<Subpixel = T>,
        DynamicImage: From<Buffer<Rgb<T>>> + From<Buffer<Rgba<T>>>,
    {
        match self.components {
            2 => {
                let pairs = samples.as_chunks().0.iter();
                let samples = pairs.flat_map(|&[red, green]| [red, green, T::default()]);
                self.buffer::<Rgb<T>>(samples.collect()).into()
            }
            3 => self.buffer::<Rgb<T>>(samples).into(),
            _ => self.buffer::<Rgba<T>>(samples).into(),
        }
    }

    fn buffer<P: Pixel>(&self, samples: Vec<P::Subpixel>) -> Buffer<P> {
        let buffer = ImageBuffer::from_raw(self.size.0, self.size.1, samples);
        buffer.expect("the shape counts the samples")
    }

    fn samples<T: Element>(&self, dtype: &str) -> PyResult<Vec<T>> {
        let py = self.array.py();
        let requirements = (&self.array, dtype, ["C_CONTIGUOUS", "ALIGNED"]);
        let array = py.import("numpy")?.call_method1("require", requirements)?;
        PyBuffer::get(&array)?.to_vec(py)
    }
}

type Buffer<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;
