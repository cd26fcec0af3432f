//! The table of overloads. A row is a routine, and the widths and spellings that it ranges over.

use codegen::{Bound, Export, Routine};

/// The widths of OpenCL's vectors.
pub const VECTORS: [u32; 5] = [2, 3, 4, 8, 16];
/// Those, and scalars.
pub const WIDTHS: [u32; 6] = [1, 2, 3, 4, 8, 16];

/// What the source says of a parameter, beyond what its type in IR does. It matters to its name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    /// A pointer to `const`.
    Const,
    /// A pointer to `volatile`.
    Volatile,
    /// A pointer to a `volatile` atomic type.
    Atomic,
    /// A pointer to `void`, or to `const void`.
    Void {
        is_const: bool,
    },
    /// A type that goes by its name: `memory_order`, `ocl_image2d_ro`.
    Named(&'static str),
    /// A pointer to one.
    PointerTo(&'static str),
    /// A pointer to one that is `const`.
    PointerToConst(&'static str),
}

/// One function. Its export has the plain name.
pub struct Overload {
    pub export: Export,
    /// Other plain names that mean the same.
    pub synonyms: Vec<String>,
    pub spellings: Vec<Spelling>,
    /// Whether it is `overloadable`, and not one that the compiler calls by a C name.
    pub is_mangled: bool,
}

#[derive(Default)]
pub struct Table(pub Vec<Overload>);

/// The overloads that one call has added, for saying more about them.
pub struct Rows<'a>(&'a mut [Overload]);

impl Table {
    /// Adds `export`, whose symbol is the plain name.
    pub fn export(&mut self, export: Export) -> Rows<'_> {
        self.extend([export])
    }

    /// Adds `routine` for scalars.
    pub fn scalar<A>(&mut self, name: &str, routine: impl Routine<A>) -> Rows<'_> {
        self.export(Export::new(name, routine))
    }

    /// Adds `routine` for scalars and every vector.
    pub fn every_width<A>(&mut self, name: &str, routine: impl Routine<A> + Copy) -> Rows<'_> {
        self.over(&WIDTHS, name, routine)
    }

    /// Adds `routine` for each of `widths`.
    pub fn over<A>(
        &mut self,
        widths: &[u32],
        name: &str,
        routine: impl Routine<A> + Copy,
    ) -> Rows<'_> {
        self.extend(
            widths
                .iter()
                .map(|&width| Export::with_width(name, width, routine)),
        )
    }

    /// Adds `routine` for every width, and for vectors also with the `shared` parameters as scalars.
    pub fn with_scalars<A>(
        &mut self,
        name: &str,
        shared: &[usize],
        routine: impl Routine<A> + Copy,
    ) -> Rows<'_> {
        let first = self.0.len();
        shared
            .iter()
            .fold(self.over(&VECTORS, name, routine), |rows, &index| {
                rows.width(index, 1)
            });
        self.every_width(name, routine);
        Rows(&mut self.0[first..])
    }

    /// Adds whatever `add` does.
    pub fn all_of(&mut self, add: impl FnOnce(&mut Table)) -> Rows<'_> {
        let first = self.0.len();
        add(self);
        Rows(&mut self.0[first..])
    }

    fn extend(&mut self, exports: impl IntoIterator<Item = Export>) -> Rows<'_> {
        let first = self.0.len();
        self.0.extend(exports.into_iter().map(|export| Overload {
            spellings: vec![Spelling::Plain; export.signature().parameters.len()],
            export,
            synonyms: Vec::new(),
            is_mangled: true,
        }));
        Rows(&mut self.0[first..])
    }
}

impl Rows<'_> {
    pub fn spelled(self, parameter: usize, spelling: Spelling) -> Self {
        self.0
            .iter_mut()
            .for_each(|overload| overload.spellings[parameter] = spelling);
        self
    }

    pub fn also_called(self, names: &[String]) -> Self {
        self.0
            .iter_mut()
            .for_each(|overload| overload.synonyms = names.to_vec());
        self
    }

    pub fn unmangled(self) -> Self {
        self.0
            .iter_mut()
            .for_each(|overload| overload.is_mangled = false);
        self
    }

    /// Gives one parameter, or what it points at, another width than the rest.
    pub fn width(self, parameter: usize, width: u32) -> Self {
        self.changed(|export| {
            export.reshaped(|signature| signature.parameters[parameter].width = width)
        })
    }

    pub fn result_width(self, width: u32) -> Self {
        self.changed(|export| export.reshaped(|signature| signature.results[0].width = width))
    }

    pub fn within(self, bound: Bound) -> Self {
        self.changed(|export| export.within(bound))
    }

    pub fn changed(self, change: impl Fn(Export) -> Export) -> Self {
        self.0
            .iter_mut()
            .for_each(|overload| overload.export = change(overload.export.clone()));
        self
    }
}

/// Repeats a statement with `$name` standing for each of some types, or of a named group of them.
macro_rules! for_each_type {
    ($name:ident in floats => $body:expr) => {
        for_each_type!($name in [codegen::f16, f32, f64] => $body)
    };
    ($name:ident in integers => $body:expr) => {
        for_each_type!($name in [i8, u8, i16, u16, i32, u32, i64, u64] => $body)
    };
    ($name:ident in numbers => $body:expr) => {{
        for_each_type!($name in integers => $body);
        for_each_type!($name in floats => $body);
    }};
    ($name:ident in writable_spaces => $body:expr) => {
        for_each_type!($name in [codegen::Generic, codegen::Global, codegen::Local, codegen::Private] => $body)
    };
    ($name:ident in [$($type:ty),*] => $body:expr) => {{
        $({
            type $name = $type;
            $body;
        })*
    }};
}
pub(crate) use for_each_type;
