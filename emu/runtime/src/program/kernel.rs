//! A kernel, as the code object's metadata describes it.

use std::collections::HashMap;
use std::ops::Range;

use serde::Deserialize;

use super::descriptor::Descriptor;
use super::listing::Line;
use super::object::CodeObject;

/// The code that loads the arguments where firmware cannot preload them. Firmware that can skips it.
const PRELOAD_PROLOGUE_BYTES: u64 = 256;

/// The kernel that runs what others have enqueued.
pub(super) const SCHEDULER: &str = "__amd_rocclr_scheduler";

#[derive(Deserialize)]
pub(super) struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    pub kernels: Vec<Kernel>,
    /// The formats of buffered printf.
    #[serde(rename = "amdhsa.printf", default)]
    pub formats: Vec<bstr::BString>,
}

/// A kernel's interface and resources.
#[derive(Clone, Debug, Deserialize)]
pub struct Kernel {
    /// Its symbol, which HIP mangles.
    #[serde(rename = ".name")]
    pub name: String,
    /// Those that the source declares.
    #[serde(rename = ".args", default)]
    pub parameters: Vec<Parameter>,
    /// Those that the runtime fills in.
    #[serde(skip)]
    pub hidden: Vec<Parameter>,
    /// 32 or 64.
    #[serde(rename = ".wavefront_size")]
    pub wave_size: u32,
    /// Vector registers.
    #[serde(rename = ".vgpr_count")]
    pub vgprs: u32,
    /// Scalar registers.
    #[serde(rename = ".sgpr_count")]
    pub sgprs: u32,
    /// Private memory for each lane.
    #[serde(rename = ".private_segment_fixed_size")]
    pub scratch_bytes: u32,
    /// Local memory, without what the launch adds.
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_bytes: u32,
    /// The most work-items in a work-group.
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_group_size: u32,
    /// The only size of work-group that it allows, if it says so.
    #[serde(rename = ".reqd_workgroup_size", default)]
    pub required_group_size: Option<[u32; 3]>,
    #[serde(rename = ".uniform_work_group_size", default)]
    uniform_groups: u8,
    #[serde(rename = ".kernarg_segment_size")]
    pub(crate) argument_bytes: u32,
    /// `init` for the program's constructors, and `fini` for its destructors.
    #[serde(rename = ".kind", default)]
    kind: Option<String>,
    /// For a block that kernels enqueue, the variable that tells them how to launch it.
    #[serde(rename = ".device_enqueue_symbol", default)]
    pub(super) handle_symbol: Option<String>,
    #[serde(rename = ".symbol")]
    descriptor_symbol: String,
    #[serde(skip)]
    pub(crate) descriptor: Descriptor,
    /// Where that lies in the code object.
    #[serde(skip)]
    pub(crate) descriptor_address: u64,
    /// The index of the instruction at which waves start.
    #[serde(skip)]
    pub(crate) entry: usize,
    /// The indices of its own instructions. There are none if it is all unreachable code.
    #[serde(skip)]
    pub(crate) body: Range<usize>,
}

/// One place in a kernel's argument segment.
#[derive(Clone, Debug, Deserialize)]
pub struct Parameter {
    /// Its name, if clang recorded it.
    #[serde(rename = ".name", default)]
    pub name: Option<String>,
    /// Its type, in OpenCL C.
    #[serde(rename = ".type_name", default)]
    pub type_name: Option<String>,
    /// `by_value`, `global_buffer`, `dynamic_shared_pointer`, `hidden_hostcall_buffer`...
    #[serde(rename = ".value_kind")]
    pub kind: String,
    /// Where it starts.
    #[serde(rename = ".offset")]
    pub offset: u32,
    /// Its bytes.
    #[serde(rename = ".size")]
    pub size: u32,
    #[serde(rename = ".pointee_align", default)]
    pub(crate) pointee_align: Option<u32>,
}

impl Kernel {
    /// Whether it was compiled on the promise that no work-group is partial.
    pub fn needs_whole_groups(&self) -> bool {
        self.uniform_groups != 0
    }

    /// Whether it is a block that other kernels enqueue.
    pub fn is_block(&self) -> bool {
        self.handle_symbol.is_some()
    }

    /// Whether the source declares it, and not the compiler or the runtime.
    pub fn is_users(&self) -> bool {
        let is_special = matches!(self.kind.as_deref(), Some("init" | "fini"));
        !(is_special || self.is_block() || self.name == SCHEDULER)
    }

    pub(crate) fn is_constructor(&self) -> bool {
        self.kind.as_deref() == Some("init")
    }

    /// Whether it may enqueue others.
    pub(crate) fn is_parent(&self) -> bool {
        self.hidden
            .iter()
            .any(|it| it.kind == "hidden_completion_action")
    }
}

impl Metadata {
    pub fn of(object: &CodeObject, lines: &[Line]) -> Result<Self, String> {
        let metadata = rmp_serde::from_slice(object.metadata()?);
        let mut metadata: Self = metadata.map_err(|error| format!("its metadata: {error}"))?;
        let symbols: HashMap<_, _> = object
            .symbols()
            .map(|(name, address, size)| (name, (address, size)))
            .collect();
        let symbol = |name: &str| {
            symbols
                .get(name)
                .copied()
                .ok_or_else(|| format!("it lacks {name}"))
        };
        let index = |address| lines.partition_point(|line| line.address < address);
        for kernel in &mut metadata.kernels {
            let (address, _) = symbol(&kernel.descriptor_symbol)?;
            kernel.descriptor = object.descriptor(address)?;
            let entry = address.wrapping_add_signed(kernel.descriptor.entry_offset());
            kernel.body = index(entry)..index(entry + symbol(&kernel.name)?.1);
            let preloads = !kernel.descriptor.preloaded_words().is_empty();
            kernel.entry = index(entry + u64::from(preloads) * PRELOAD_PROLOGUE_BYTES);
            kernel.descriptor_address = address;
            let all = std::mem::take(&mut kernel.parameters).into_iter();
            (kernel.hidden, kernel.parameters) =
                all.partition(|parameter| parameter.kind.starts_with("hidden_"));
        }
        Ok(metadata)
    }
}
