//! Reductions and scans. Integers of 8 and 16 bits, and logical values, go by way of the overloads for 32.

use codegen::{Export, Int, Number, Val, Values, call, f16};
use ockl::wave::{Operation, reduce, reduce_clusters, scan};

use crate::mangle;
use crate::overload::{Table, for_each_type};

const FORMS: [&str; 3] = ["reduce", "scan_inclusive", "scan_exclusive"];

/// The operations that have a uniform twin.
const UNIFORM: [&str; 3] = ["add", "min", "max"];

pub fn add(table: &mut Table) {
    for_each_type!(T in [f16, f32, f64] => wide::<T>(table, &arithmetic()));
    for_each_type!(I in [i32, u32, i64, u64] => wide::<I>(table, &of_integers()));
    for_each_type!(I in [i8, i16] => narrow::<I, i32>(table));
    for_each_type!(I in [u8, u16] => narrow::<I, u32>(table));
    for name in ["and", "or", "xor"] {
        let logical = format!("logical_{name}");
        forward(
            table,
            &logical,
            name,
            |x: Val<i32>| x.ne(0).to::<i32>(),
            |result| result & 1,
        );
    }
}

type Operations<T> = Vec<(&'static str, Operation<T>)>;

fn arithmetic<T: Number>() -> Operations<T> {
    vec![
        ("add", Operation::add()),
        ("mul", Operation::mul()),
        ("min", Operation::min()),
        ("max", Operation::max()),
    ]
}

fn of_integers<I: Int>() -> Operations<I> {
    let bitwise = vec![
        ("and", Operation::and()),
        ("or", Operation::or()),
        ("xor", Operation::xor()),
    ];
    [arithmetic(), bitwise].concat()
}

fn non_uniform(form: &str, operation: &str) -> String {
    format!("sub_group_non_uniform_{form}_{operation}")
}

fn clustered(operation: &str) -> String {
    format!("sub_group_clustered_reduce_{operation}")
}

fn twins(form: &str, operation: &str) -> Vec<String> {
    let twin = UNIFORM
        .contains(&operation)
        .then(|| format!("sub_group_{form}_{operation}"));
    twin.into_iter().collect()
}

fn wide<T: Number>(table: &mut Table, operations: &Operations<T>) {
    type Form<T> = fn(Operation<T>, Val<T>) -> Val<T>;
    let routines: [Form<T>; 3] = [reduce, |it, x| scan(it, x).0, |it, x| scan(it, x).1];
    for &(name, operation) in operations {
        for (form, routine) in FORMS.into_iter().zip(routines) {
            table
                .scalar(&non_uniform(form, name), move |x| routine(operation, x))
                .also_called(&twins(form, name));
        }
        table.scalar(&clustered(name), move |x, lanes| {
            reduce_clusters(operation, x, lanes)
        });
    }
}

/// Only the identity of a minimum or a maximum does not survive being cut, so the narrow one is applied.
fn narrow<I: Int, Wide: Int>(table: &mut Table) {
    for ((name, own), (_, wide)) in of_integers::<I>().into_iter().zip(of_integers::<Wide>()) {
        let cut = move |result| (wide.apply)((own.identity)().to(), result).to::<I>();
        forward(table, name, name, Val::<I>::to::<Wide>, cut);
    }
}

/// Adds the four functions of the operation `name`, as calls of those of `wide_name`.
fn forward<I: Int, Wide: Int>(
    table: &mut Table,
    name: &str,
    wide_name: &str,
    widen: fn(Val<I>) -> Val<Wide>,
    cut: impl Fn(Val<Wide>) -> Val<I> + Copy + Send + Sync + 'static,
) {
    fn overload<A: Values, R: Values>(name: &str, arguments: A) -> R {
        call(&mangle::symbol(name, &A::types(1)), arguments)
    }
    for form in FORMS {
        let callee = non_uniform(form, wide_name);
        table
            .scalar(&non_uniform(form, name), move |x| {
                cut(overload(&callee, widen(x)))
            })
            .also_called(&twins(form, name))
            .changed(Export::convergent);
    }
    let callee = clustered(wide_name);
    table
        .scalar(&clustered(name), move |x, lanes: Val<u32>| {
            cut(overload(&callee, (widen(x), lanes)))
        })
        .changed(Export::convergent);
}
