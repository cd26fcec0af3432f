//! The headers: `ocml.h` and `ockl.h`, from the declarations of the exports, and one for HIP's math.

use std::collections::BTreeSet;

use codegen::{Export, Kind, Library, Type};

use crate::File;

/// The two headers, for OpenCL C and HIP.
pub fn headers() -> [File; 2] {
    [ocml::library(), ockl::library()].map(|library| File {
        name: format!("{}.h", library.name()),
        bytes: header(library).into(),
    })
}

/// The header that stands in for clang's, and sends HIP's commonest calls to OCML.
pub fn hip_math_header() -> File {
    File {
        name: "__clang_hip_math.h".to_owned(),
        bytes: include_bytes!("hip_math.h").to_vec(),
    }
}

fn header(library: &Library) -> String {
    let exports = library.exports();
    let signatures = exports.iter().map(Export::signature);
    let types = signatures.flat_map(|it| it.parameters.iter().chain(&it.results));
    let vectors: BTreeSet<String> = types
        .filter(|ty| ty.width > 1 && ty.space != Some(4))
        .map(vector_typedef)
        .collect();
    let declarations: String = exports.iter().map(declaration).collect();
    include_str!("header.h.in")
        .replace("@name@", library.name())
        .replace("@NAME@", &library.name().to_uppercase())
        .replace("@VECTORS@\n", &String::from_iter(vectors))
        .replace("@DECLARATIONS@\n", &declarations)
}

fn vector_typedef(ty: &Type) -> String {
    let (element, name, width) = (scalar(ty.kind), value(ty), ty.width);
    let guard = name.to_uppercase();
    let typedef = format!("typedef {element} {name} __attribute__((ext_vector_type({width})));");
    format!("#ifndef {guard}\n#define {guard}\n{typedef}\n#endif\n")
}

fn declaration(export: &Export) -> String {
    let (symbol, signature) = (export.symbol(), export.signature());
    let spell = |ty: &Type| match ty.kind {
        Kind::U8 if symbol.ends_with("_string_n") => "const char *".to_owned(),
        _ => spelling(ty),
    };
    let mut text = String::new();
    let result = match &signature.results[..] {
        [] => "void".to_owned(),
        [only] => spell(only),
        // Only remquo2 has two results. Where they travel as words, the first is no integer.
        [_, second, ..] => {
            let (remainder, quotient) = (spell(&signature.parameters[0]), spell(second));
            text = format!(
                "struct {symbol}_result {{ {remainder} remainder; {quotient} quotient; }};\n"
            );
            format!("struct {symbol}_result")
        }
    };
    let parameters = match &signature.parameters[..] {
        [] => "void".to_owned(),
        types => types.iter().map(spell).collect::<Vec<_>>().join(", "),
    };
    text += &format!("__GFXLIBS_DECLARE({result}, {symbol}, ({parameters}));");
    text.extend(export.bound().map(|bound| format!(" /* {bound} */")));
    let mut types = signature.parameters.iter().chain(&signature.results);
    match types.any(|ty| ty.space == Some(0)) {
        true => format!("#if __GFXLIBS_HAS_GENERIC_POINTERS\n{text}\n#endif\n"),
        false => text + "\n",
    }
}

fn spelling(ty: &Type) -> String {
    let Some(space) = ty.space else {
        return value(ty);
    };
    let pointee = match ty.kind {
        Kind::U8 => "void".to_owned(),
        // A descriptor is made of words, however many elements the function works on.
        _ if space == 4 => scalar(ty.kind).to_owned(),
        _ => value(ty),
    };
    let qualifier = match space {
        0 => "",
        1 => "__GFXLIBS_GLOBAL ",
        3 => "__GFXLIBS_LOCAL ",
        4 => "__GFXLIBS_CONSTANT ",
        5 => "__GFXLIBS_PRIVATE ",
        _ => unreachable!("no routine has a pointer to address space {space}"),
    };
    format!("{qualifier}{pointee} *")
}

/// The name of a scalar, or of a vector in the manner of the symbols: `__gfxlibs_2f16`.
fn value(ty: &Type) -> String {
    match ty.width {
        1 => scalar(ty.kind).to_owned(),
        width => format!("__gfxlibs_{width}{:?}", ty.kind).to_lowercase(),
    }
}

fn scalar(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "bool",
        Kind::I8 => "char",
        Kind::U8 => "unsigned char",
        Kind::I16 => "short",
        Kind::U16 => "unsigned short",
        Kind::I32 => "int",
        Kind::U32 => "unsigned int",
        Kind::I64 => "long",
        Kind::U64 => "unsigned long",
        Kind::F16 => "__gfxlibs_f16",
        Kind::BF16 => "__bf16",
        Kind::F32 => "float",
        Kind::F64 => "double",
    }
}
