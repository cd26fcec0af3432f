//! The Itanium C++ names that clang gives to overloaded builtins.

use codegen::{Export, Generic, Kind, Space, Type};

use crate::overload::{Overload, Spelling};

/// An overload under each name that a clang may call it by.
///
/// There are two if it takes a generic pointer: clang 19 writes that address space, as in
/// `PU3AS0f`, and later versions leave it out, as in `Pf`.
pub fn exports(overload: &Overload) -> Vec<Export> {
    let export = &overload.export;
    if !overload.is_mangled {
        return vec![export.clone()];
    }
    let types = export.signature().parameters.iter().copied();
    // The place of a struct that is returned is no parameter in the source.
    let parameters = types.zip(overload.spellings.iter().copied());
    let parameters: Vec<_> = parameters.filter(|(ty, _)| !ty.is_sret()).collect();
    let names = [export.symbol()]
        .into_iter()
        .chain(overload.synonyms.iter().map(String::as_str));
    let both = |name| [false, true].map(|names_generic| mangle(name, &parameters, names_generic));
    let mut symbols: Vec<String> = names.flat_map(both).collect();
    symbols.dedup();
    let original = export.renamed(symbols.remove(0));
    let mut exports: Vec<Export> = symbols
        .into_iter()
        .map(|symbol| original.alias(symbol))
        .collect();
    exports.push(original);
    exports
}

/// The symbol of the overload of `name` that takes these scalars.
pub fn symbol(name: &str, parameters: &[Type]) -> String {
    let plain: Vec<_> = parameters.iter().map(|&ty| (ty, Spelling::Plain)).collect();
    mangle(name, &plain, false)
}

fn mangle(name: &str, parameters: &[(Type, Spelling)], names_generic: bool) -> String {
    let mut mangler = Mangler {
        names_generic,
        seen: Vec::new(),
    };
    let encoded: String = parameters
        .iter()
        .map(|&(ty, spelling)| mangler.encode(ty, spelling).short)
        .collect();
    format!(
        "_Z{}{name}{}",
        name.len(),
        if parameters.is_empty() { "v" } else { &encoded }
    )
}

struct Mangler {
    names_generic: bool,
    /// The compound types so far, which a later mention refers to by number.
    seen: Vec<String>,
}

/// A type in a form that tells it from every other, and as it is written, with references to earlier types.
#[derive(Default)]
struct Encoding {
    full: String,
    short: String,
}

impl Mangler {
    fn encode(&mut self, ty: Type, spelling: Spelling) -> Encoding {
        let builtin = |code: &str| Encoding {
            full: code.to_owned(),
            short: code.to_owned(),
        };
        let value = match spelling {
            Spelling::Named(name) | Spelling::PointerTo(name) | Spelling::PointerToConst(name) => {
                self.wrap(&format!("{}{name}", name.len()), Encoding::default())
            }
            Spelling::Void { .. } => builtin("v"),
            Spelling::Atomic => self.wrap("U7_Atomic", builtin(scalar_code(ty.kind))),
            _ if ty.width > 1 => {
                self.wrap(&format!("Dv{}_", ty.width), builtin(scalar_code(ty.kind)))
            }
            _ => builtin(scalar_code(ty.kind)),
        };
        let (Some(space), false) = (ty.space, matches!(spelling, Spelling::Named(_))) else {
            return value;
        };
        let qualifier = match spelling {
            Spelling::Const | Spelling::PointerToConst(_) | Spelling::Void { is_const: true } => {
                "K"
            }
            Spelling::Volatile | Spelling::Atomic => "V",
            _ => "",
        };
        // An address space that is left out still makes a type of its own, with a number.
        let value = Encoding {
            full: format!("U3AS{space}{}", value.full),
            ..value
        };
        let qualified = match space != Generic::NUMBER || self.names_generic {
            true => self.wrap(&format!("U3AS{space}{qualifier}"), value),
            false => self.wrap(qualifier, value),
        };
        self.wrap("P", qualified)
    }

    /// The compound type that `prefix` makes of `inner`.
    fn wrap(&mut self, prefix: &str, inner: Encoding) -> Encoding {
        let full = format!("{prefix}{}", inner.full);
        let short = match self.seen.iter().position(|earlier| *earlier == full) {
            Some(0) => "S_".to_owned(),
            // Numbers are in base 36, but no builtin has more than ten compound types.
            Some(index) => format!("S{}_", index - 1),
            None => {
                self.seen.push(full.clone());
                format!("{prefix}{}", inner.short)
            }
        };
        Encoding { full, short }
    }
}

fn scalar_code(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "b",
        Kind::I8 => "c",
        Kind::U8 => "h",
        Kind::I16 => "s",
        Kind::U16 => "t",
        Kind::I32 => "i",
        Kind::U32 => "j",
        Kind::I64 => "l",
        Kind::U64 => "m",
        Kind::F16 => "Dh",
        Kind::BF16 => "DF16b",
        Kind::F32 => "f",
        Kind::F64 => "d",
    }
}
