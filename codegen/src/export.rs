//! The declaration of a public function.

use std::cell::RefCell;
use std::sync::Arc;

use crate::ir::{self, Node};
use crate::{Bound, Lowering, Type, Values};

/// The parameters and results of an export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The parameters, in order.
    pub parameters: Vec<Type>,
    /// No type for `void`, and several for a struct.
    pub results: Vec<Type>,
}

/// A Rust function or closure over [`Values`], whose parameters are the tuple `A`.
pub trait Routine<A>: Send + Sync + 'static {
    /// Its signature when it works on `width` elements.
    fn signature(width: u32) -> Signature;
    #[doc(hidden)]
    fn trace(&self, parameters: &[Node]) -> Vec<Node>;
}

/// Implements [`Routine`] for each number of parameters up to that of the list. A parameter may be
/// a tuple or an array, whose parts are passed one by one, so there is no limit to those.
macro_rules! routines {
    ($($parameter:ident)*) => {
        #[allow(unused_variables, reason = "a routine may have no parameters")]
        impl<Body, R: Values, $($parameter: Values),*> Routine<($($parameter,)*)> for Body
        where
            Body: Fn($($parameter),*) -> R + Send + Sync + 'static,
        {
            fn signature(width: u32) -> Signature {
                let parameters = <[Vec<Type>]>::concat(&[$($parameter::types(width)),*]);
                Signature { parameters, results: R::types(width) }
            }

            fn trace(&self, parameters: &[Node]) -> Vec<Node> {
                let nodes = &mut parameters.iter().copied();
                self($($parameter::from_nodes(nodes)),*).nodes()
            }
        }
        routines!(@fewer $($parameter)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($rest:ident)*) => { routines!($($rest)*); };
}
routines!(A B C D E F G H I J K L);

thread_local! {
    /// The routines that the current module calls out of line, and has yet to define.
    static CALLED: RefCell<Vec<Export>> = const { RefCell::new(Vec::new()) };
}

/// One of the routines that have been called out of line since the last was taken.
pub(crate) fn take_called() -> Option<Export> {
    CALLED.with_borrow_mut(Vec::pop)
}

type Body = dyn Fn(&[Node]) -> Vec<Node> + Send + Sync;

/// A public function: its symbol, signature, error bound and body. Emission, `list`, `show` and the
/// accuracy tests all read this one declaration.
#[derive(Clone)]
pub struct Export {
    symbol: String,
    signature: Signature,
    bound: Option<Bound>,
    attributes: Vec<&'static str>,
    /// The symbol of the export that this is only another name for.
    original: Option<String>,
    body: Arc<Body>,
}

impl Export {
    /// Exports `routine` for scalars. The signature is that of the Rust function.
    pub fn new<A>(symbol: impl Into<String>, routine: impl Routine<A>) -> Self {
        Self::with_width(symbol, 1, routine)
    }

    /// Exports `routine` for vectors of `width` elements.
    pub fn with_width<A, R: Routine<A>>(symbol: impl Into<String>, width: u32, routine: R) -> Self {
        Export {
            symbol: symbol.into(),
            signature: R::signature(width),
            bound: None,
            attributes: Vec::new(),
            original: None,
            body: Arc::new(move |parameters| routine.trace(parameters)),
        }
    }

    /// States the error bound.
    pub fn within(self, bound: Bound) -> Self {
        Export {
            bound: Some(bound),
            ..self
        }
    }

    /// Says that the routine depends on which other lanes run it. One that uses a cross-lane
    /// instruction itself is marked without this.
    pub fn convergent(mut self) -> Self {
        self.attributes.push("convergent");
        self
    }

    /// Has every call inlined, whatever the size of the body.
    pub fn always_inlined(mut self) -> Self {
        self.attributes.push("alwaysinline");
        self
    }

    /// Has no call inlined, so that the routine has a [`return_address`](crate::return_address).
    pub fn never_inlined(mut self) -> Self {
        self.attributes.push("noinline");
        self
    }

    /// Keeps the optimiser from rewriting a call by what it knows of the name.
    ///
    /// Every call is then inlined. Out of line, such a function would not save the callee-saved registers,
    /// as it is internal, and its callers would not be told, as its definition counts as inexact.
    pub fn not_builtin(mut self) -> Self {
        self.attributes.push("nobuiltin");
        self.always_inlined()
    }

    /// Has each sum and product rounded as it is written, whatever the caller's flags, so that exact
    /// steps stay exact. Only [`mad`](crate::Val::mad) leaves the backend a choice.
    pub fn rounded_as_written(mut self) -> Self {
        self.attributes.push(ir::AS_WRITTEN);
        self
    }

    /// Changes the widths of single parameters or results, which the routine takes as they come.
    pub fn reshaped(mut self, change: impl FnOnce(&mut Signature)) -> Self {
        change(&mut self.signature);
        self
    }

    /// The same function under another symbol.
    pub fn renamed(&self, symbol: String) -> Self {
        Export {
            symbol,
            ..self.clone()
        }
    }

    /// Another name for this function. clang prepares every function of a library before it links
    /// any, and an alias costs it far less.
    pub fn alias(&self, symbol: String) -> Self {
        Export {
            original: Some(self.symbol.clone()),
            ..self.renamed(symbol)
        }
    }

    pub(crate) fn original(&self) -> Option<&str> {
        self.original.as_deref()
    }

    /// The name that the linker sees.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// The parameters and results.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The error bound, if the function has a numerical result.
    pub fn bound(&self) -> Option<Bound> {
        self.bound
    }

    /// The symbol and signature as LLVM writes them: `float @__ocml_ldexp_f32(float, i32)`.
    pub fn declaration(&self) -> String {
        let list = |types: &[Type], spell: fn(&Type) -> String| {
            types.iter().map(spell).collect::<Vec<_>>().join(", ")
        };
        let result = match &self.signature.results[..] {
            [] => "void".to_owned(),
            [single] => spell_extended(single),
            words if Type::are_two_words(words) => "[2 x i32]".to_owned(),
            several => format!("{{ {} }}", list(several, Type::to_string)),
        };
        let parameters = list(&self.signature.parameters, spell_extended);
        format!("{result} @{}({parameters})", self.symbol)
    }

    /// Traces the body here, as a part of another routine.
    pub fn inline<R: Values>(&self, arguments: impl Values) -> R {
        let arguments = arguments.nodes();
        let kinds = arguments.iter().map(|node| node.ty().kind);
        assert!(
            kinds.eq(self.signature.parameters.iter().map(|ty| ty.kind)),
            "wrong arguments for {}",
            self.symbol
        );
        R::from_nodes(&mut (self.body)(&arguments).into_iter())
    }

    /// Calls it out of line. Unless the library exports it, it gets one internal copy that is never
    /// inlined, as suits a slow path. If it uses other lanes, it must be declared [`Self::convergent`].
    pub fn call<R: Values>(&self, arguments: impl Values) -> R {
        CALLED.with_borrow_mut(|called| called.push(self.clone()));
        if self.attributes.contains(&"convergent") {
            ir::mark_function("convergent");
        }
        let results = ir::call(&self.symbol, &arguments.nodes(), &self.signature.results);
        R::from_nodes(&mut results.into_iter())
    }

    pub(crate) fn define(&self, lowering: Lowering) {
        let parameters = ir::begin_function(&self.symbol, &self.signature, &self.attributes);
        lowering.emit(|| {
            let results = (self.body)(&parameters)
                .into_iter()
                .zip(&self.signature.results);
            ir::return_values(
                &results
                    .map(|(node, ty)| ir::spread(node, ty.width))
                    .collect::<Vec<_>>(),
            );
        });
    }
}

fn spell_extended(ty: &Type) -> String {
    match ty.extension() {
        Some(extension) => format!("{ty} {extension}"),
        None => match ty.passing {
            Some(it) => format!("{ty} {}([{} x i8])", it.attribute, it.bytes),
            None => ty.to_string(),
        },
    }
}

/// Calls an intrinsic, or an export of a library that is linked later. The result has as many elements as the arguments.
pub fn call<R: Values>(symbol: &str, arguments: impl Values) -> R {
    let arguments = arguments.nodes();
    R::from_nodes(
        &mut ir::call(symbol, &arguments, &R::types(ir::max_width(&arguments))).into_iter(),
    )
}
