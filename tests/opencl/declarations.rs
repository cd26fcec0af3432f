//! Our names and signatures, against each clang's own header and the newest ABI of AMD's.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Write, stderr};
use std::process::Command;
use std::time::Instant;

use codegen::{Export, Kind, Type};
use rayon::prelude::*;

use crate::support::kernels::Setting;
use crate::support::{CLANGS, Run, is_left_out, symbol_of};

const STANDARDS: [&str; 3] = ["-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"];

/// The `cl_khr_subgroup_*` extensions, whose functions clang declares once their macros are defined.
pub const SUB_GROUP_EXTENSIONS: [&str; 8] = [
    "ballot",
    "clustered_reduce",
    "extended_types",
    "non_uniform_arithmetic",
    "non_uniform_vote",
    "rotate",
    "shuffle",
    "shuffle_relative",
];

fn is_wanted(symbol: &str) -> bool {
    // The compiler itself turns printf into calls of `__printf_alloc`, and has no multisampled images here.
    symbol != "printf" && !symbol.contains("msaa") && !is_left_out(symbol)
}

fn ours() -> BTreeMap<&'static str, &'static Export> {
    let library = catalog::libraries()
        .into_iter()
        .find(|library| library.name() == "opencl")
        .unwrap();
    library
        .exports()
        .iter()
        .map(|export| (export.symbol(), export))
        .collect()
}

/// The symbol of each builtin in a clang's header, and its result as the source spells it.
fn declared_by(clang: &str, standard: &str) -> Vec<(String, String)> {
    let flags = "-x cl --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -cl-no-stdinc -include opencl-c.h \
                 -fsyntax-only -Xclang -ast-dump=json /dev/null";
    let tree = Command::new(clang)
        .arg(standard)
        .args(SUB_GROUP_EXTENSIONS.map(|name| format!("-Dcl_khr_subgroup_{name}")))
        .args(flags.split_whitespace())
        .exits(0)
        .stdout;
    let declaration = |text: &str| {
        let (symbol, rest) = text.split_once('"')?;
        let (result, _) = rest.split_once("\"qualType\": \"")?.1.split_once('(')?;
        Some((symbol.to_owned(), result.trim().to_owned()))
    };
    tree.split("\"mangledName\": \"")
        .skip(1)
        .map(|text| declaration(text).unwrap())
        .collect()
}

fn results_of(spelling: &str) -> Vec<Type> {
    let name = spelling.trim_end_matches(char::is_numeric);
    let kind = match name.replace("unsigned ", "u").as_str() {
        "void" | "ndrange_t" => return Vec::new(),
        "clk_event_t" | "queue_t" => {
            return vec![Type {
                space: Some(1),
                ..Type::new(Kind::U8, 1)
            }];
        }
        "event_t" => {
            return vec![Type {
                space: Some(5),
                ..Type::new(Kind::U8, 1)
            }];
        }
        "bool" => Kind::Bool,
        "char" => Kind::I8,
        "uchar" => Kind::U8,
        "short" => Kind::I16,
        "ushort" => Kind::U16,
        "int" => Kind::I32,
        "uint" | "cl_mem_fence_flags" => Kind::U32,
        "long" | "intptr_t" => Kind::I64,
        "ulong" | "size_t" | "uintptr_t" => Kind::U64,
        "half" => Kind::F16,
        "float" => Kind::F32,
        "double" => Kind::F64,
        _ => panic!("a builtin gives {spelling}"),
    };
    vec![Type::new(kind, spelling[name.len()..].parse().unwrap_or(1))]
}

/// The ABI has some functions only as aliases of those with the other signedness, and no sizes of structs.
fn unextended(declaration: &str) -> String {
    declaration
        .replace("signext", "zeroext")
        .replace("([80 x i8])", "")
}

#[track_caller]
fn assert_none(faults: &BTreeSet<String>) {
    assert!(
        faults.is_empty(),
        "{} such as {:#?}",
        faults.len(),
        faults
            .iter()
            .step_by(faults.len() / 40 + 1)
            .collect::<Vec<_>>()
    );
}

/// A name holds the types of the parameters, and ours is made from those that the export has.
#[test]
fn every_declared_builtin_is_there_with_its_signature_and_little_else() {
    let ours = ours();
    let headers: Vec<_> = CLANGS
        .iter()
        .flat_map(|&clang| STANDARDS.map(|standard| (clang, standard)))
        .collect();
    let declared: BTreeSet<_> = headers
        .into_par_iter()
        .flat_map(|(clang, standard)| declared_by(clang, standard))
        .collect();
    assert!(declared.len() > 13_000);
    let mut faults = BTreeSet::new();
    let mut known = BTreeSet::new();
    for (symbol, result) in declared.iter().filter(|(symbol, _)| is_wanted(symbol)) {
        known.insert(symbol.as_str());
        if ours
            .get(symbol.as_str())
            .is_none_or(|export| export.signature().results != results_of(result))
        {
            faults.insert(format!("{result} {symbol}"));
        }
    }
    for line in include_str!("../data/abi/opencl.txt")
        .lines()
        .filter(|line| is_wanted(symbol_of(line)))
    {
        let symbol = symbol_of(line);
        known.insert(symbol);
        // clang passes a reservation as a pointer.
        let line = if symbol.contains("commit_") {
            line.replace("i64", "ptr addrspace(1)")
        } else {
            line.to_owned()
        };
        if ours
            .get(symbol)
            .is_none_or(|export| unextended(&export.declaration()) != unextended(&line))
        {
            faults.insert(line);
        }
    }
    // What only the ABI has is also there as newer clangs would spell its generic pointer.
    let is_respelled = |symbol: &str| {
        symbol.match_indices('P').any(|(at, _)| {
            known.contains(format!("{}U3AS0{}", &symbol[..=at], &symbol[at + 1..]).as_str())
        })
    };
    faults.extend(
        ours.keys()
            .filter(|symbol| !known.contains(*symbol) && !is_respelled(symbol))
            .map(|symbol| format!("only ours has {symbol}")),
    );
    assert_none(&faults);
}

/// The driver declares builtins from a table of its own, and may choose other overloads than the header.
#[test]
fn real_calls_of_every_family_link_with_the_drivers_defaults() {
    let settings = |standard: &str| {
        [
            Setting::new("gfx90a").with_clang_19(),
            Setting::new("gfx1100"),
        ]
        .map(|setting| setting.with(standard).with("-O1"))
    };
    STANDARDS
        .into_par_iter()
        .flat_map(settings)
        .for_each(|setting| {
            assert!(
                setting
                    .with("-Wl,--no-undefined")
                    .compile("opencl/families.cl")
                    .program
                    .kernel("families")
                    .is_some()
            );
        });
}

/// The two take turns, and each is judged by its quickest run.
#[test]
#[ignore = "a timing, which needs a quiet machine; `make bench` runs it"]
fn a_small_kernel_compiles_no_slower_than_with_amds_libraries() {
    let settings = [Setting::new("gfx90a"), Setting::new("gfx90a").with_amds()];
    let time = |setting: &Setting| {
        let libraries = setting
            .compiler()
            .libraries
            .dir(setting.target.processor)
            .unwrap();
        let mut clang = Command::new(setting.clang);
        clang.args([
            "--target=amdgcn-amd-amdhsa",
            "-mcpu=gfx90a",
            "-O2",
            "-c",
            "-o",
            "/dev/null",
        ]);
        clang.arg(format!("--rocm-device-lib-path={}", libraries.display()));
        let start = Instant::now();
        clang
            .arg(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/tests/launches/saxpy.cl"
            ))
            .exits(0);
        start.elapsed()
    };
    let runs: Vec<_> = (0..30).map(|_| settings.each_ref().map(time)).collect();
    let [ours, amds] = [0, 1].map(|set| runs.iter().map(|run| run[set]).min().unwrap());
    writeln!(
        stderr(),
        "{ours:?} with our libraries, and {amds:?} with AMD's"
    )
    .unwrap();
    assert!(ours <= amds);
}
