//! Copies and fills of images.
//!
//! The runtime passes every kind of image as an array of planes, with coordinates that suit the
//! hardware. For a copy it gives a view whose channels are unsigned integers, so no bit changes.

use codegen::{Export, Global, Int, Ptr, Val, call, select};
use ockl::image::descriptor::Descriptor;
use ockl::order::choose;

use super::{linear, within};

type Buffer = Ptr<u8, Global>;
type Coordinates = Val<i32>;
/// Four channels, or the same packed from the lowest bit of four words on.
type Texel = Val<u32>;

pub fn exports() -> Vec<Export> {
    vec![
        Export::with_width("__amd_fillImage", 4, fill).reshaped(|it| it.parameters[6].width = 1),
        Export::with_width("__amd_copyImage", 4, |source, target, from, to, size| {
            within(size, |id| {
                store(target, moved(to, id), load(source, moved(from, id)))
            })
        }),
        Export::with_width("__amd_copyImage1DA", 4, |source, target, from, to, size| {
            within(size, |id| {
                store(target, layered(to, id), load(source, layered(from, id)))
            })
        }),
        Export::with_width("__amd_copyBufferToImage", 4, from_buffer),
        Export::with_width("__amd_copyImageToBuffer", 4, to_buffer),
    ]
}

fn load(image: Descriptor, at: Coordinates) -> Texel {
    call::<Val<f32>>("__ockl_image_load_2Da", (image, at)).bit_cast()
}

fn store(image: Descriptor, at: Coordinates, texel: Texel) {
    call(
        "__ockl_image_store_2Da",
        (image, at, texel.bit_cast::<f32>()),
    )
}

fn moved(origin: Coordinates, [x, y, z]: [Val<i32>; 3]) -> Coordinates {
    origin + Val::from_elements([x, y, z, Val::of(0)])
}

/// Where the origin's last element is 1, the layer of an array of rows goes in z and not in y.
fn layered(origin: Coordinates, id: [Val<i32>; 3]) -> Coordinates {
    let (at, zero) = (moved(origin, id), Val::of(0));
    let in_z = Val::from_elements([at.element(0), zero, at.element(1), zero]);
    select(origin.element(3).ne(0), in_z, at)
}

/// `kind` picks the colour of floats, of signed or of unsigned integers.
fn fill(
    image: Descriptor,
    colours: (Val<f32>, Val<i32>, Texel),
    origin: Coordinates,
    size: Coordinates,
    kind: Val<u32>,
) {
    let integers: Texel = select(kind.eq(1), colours.1.bit_cast(), colours.2);
    let texel = select(kind.eq(0), colours.0.bit_cast(), integers);
    within(size, |id| store(image, moved(origin, id), texel));
}

fn from_buffer(
    buffer: Buffer,
    image: Descriptor,
    from: Val<u64>,
    to: Coordinates,
    size: Coordinates,
    format: Val<u32>,
    pitches: Val<u64>,
) {
    let format = Format::new(format);
    within(size, |id| {
        let words = format.read(format.place(buffer, from, id, pitches));
        store(image, moved(to, id), format.unpack(words));
    });
}

/// The three `buffers` are the same.
fn to_buffer(
    image: Descriptor,
    buffers: [Buffer; 3],
    from: Coordinates,
    to: Val<u64>,
    size: Coordinates,
    format: Val<u32>,
    pitches: Val<u64>,
) {
    let format = Format::new(format);
    within(size, |id| {
        let words = format.pack(load(image, moved(from, id)));
        format.write(format.place(buffers[0], to, id, pitches), words);
    });
}

/// How a texel lies in a buffer.
#[derive(Clone, Copy)]
struct Format {
    /// 1, 2 or 4.
    channel_bytes: Val<u32>,
    /// A power of two up to 16.
    texel_bytes: Val<u32>,
}

impl Format {
    fn new(format: Val<u32>) -> Self {
        Self {
            channel_bytes: format.element(1),
            texel_bytes: format.element(0) * format.element(1),
        }
    }

    /// Where the texel `id` lies. The origin counts texels or words, whichever are smaller.
    fn place(
        self,
        buffer: Buffer,
        origin: Val<u64>,
        id: [Val<i32>; 3],
        pitches: Val<u64>,
    ) -> Buffer {
        let bytes = self.texel_bytes.to::<u64>();
        let start = buffer.of_width(1).plus(origin.element(0) * bytes.min(4));
        start.plus(linear(id.map(Val::to), pitches) * bytes)
    }

    /// What `access` gives for the texel's size in bytes.
    fn by_size<V: codegen::Values>(self, access: &dyn Fn(u32) -> V) -> V {
        let sizes = [1, 2, 4, 8].map(|bytes| (bytes.into(), bytes));
        choose(self.texel_bytes.to(), &sizes, 16, access)
    }

    fn read(self, place: Buffer) -> Texel {
        self.by_size(&|bytes| padded(place.of_width(bytes).load_aligned(1)))
    }

    fn write(self, place: Buffer, words: Texel) {
        self.by_size(&|bytes| place.of_width(bytes).store_aligned(first(bytes, words), 1));
    }

    fn unpack(self, words: Texel) -> Texel {
        self.by_channel(
            first::<u8>(4, words).to(),
            first::<u16>(4, words).to(),
            words,
        )
    }

    fn pack(self, texel: Texel) -> Texel {
        self.by_channel(padded(texel.to::<u8>()), padded(texel.to::<u16>()), texel)
    }

    fn by_channel(self, of_bytes: Texel, of_halves: Texel, of_words: Texel) -> Texel {
        let wider: Texel = select(self.channel_bytes.eq(2), of_halves, of_words);
        select(self.channel_bytes.eq(1), of_bytes, wider)
    }
}

/// The first `count` `I`s in `words`.
fn first<I: Int>(count: u32, words: Texel) -> Val<I> {
    let all = words.bit_cast::<I>();
    Val::from_elements((0..count).map(|index| all.element(index)))
}

/// Four words that start with `elements`.
fn padded<I: Int>(elements: Val<I>) -> Texel {
    let element = |index| match index < elements.width() {
        true => elements.element(index),
        false => Val::of(0),
    };
    Val::from_elements((0..128 / I::KIND.bits()).map(element)).bit_cast()
}
