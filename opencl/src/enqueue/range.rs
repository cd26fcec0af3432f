//! `ndrange_t`, the shape of a child's grid.

use codegen::{Private, Ptr, Sret, Val, record, select};
use ockl::dispatch::MOST_IN_A_GROUP;

use crate::overload::{Spelling, Table};

record! {
    /// The struct of clang's header. A local size of 0 leaves the choice to the library.
    NdRange[80] { 0 DIMENSIONS: u32, 8 OFFSET: u64[3], 32 GLOBAL: u64[3], 56 LOCAL: u64[3] }
}

/// The work-items of a group whose size is left open, and the most that AMD's runtime reports for a kernel.
pub const USUAL_GROUP: i64 = 256;

/// The sides of such a group, in each number of dimensions.
const USUAL_SIDES: [[i64; 3]; 3] = [[256, 1, 1], [16, 16, 1], [8, 8, 4]];

pub fn add(table: &mut Table) {
    constructors(table, 1, Spelling::Plain, |size: Val<u64>, _| size);
    for dimensions in [2, 3] {
        constructors(
            table,
            dimensions,
            Spelling::Const,
            |sizes: Ptr<u64, Private>, axis| sizes.at(axis).load(),
        );
    }
}

/// The three overloads for `dimensions`, whose parameters are `A`s that have an `entry` for each axis.
fn constructors<A: codegen::Value>(
    table: &mut Table,
    dimensions: i64,
    spelling: Spelling,
    entry: fn(A, i64) -> Val<u64>,
) {
    let make = move |Sret(range): Sret<NdRange>, parts: [Option<A>; 3]| {
        range.field(NdRange::DIMENSIONS).store(dimensions);
        let fields = [
            (NdRange::OFFSET, 0),
            (NdRange::GLOBAL, 1),
            (NdRange::LOCAL, 1),
        ];
        for ((field, beyond), part) in fields.into_iter().zip(parts) {
            for axis in 0..3 {
                range.field(field.entry(axis)).store(match part {
                    _ if axis >= dimensions => Val::of(beyond),
                    Some(part) => entry(part, axis),
                    None => Val::of(0),
                });
            }
        }
    };
    let name = &format!("ndrange_{dimensions}D");
    table
        .scalar(name, move |range, global: A| {
            make(range, [None, Some(global), None])
        })
        .spelled(1, spelling);
    table
        .scalar(name, move |range, global: A, local: A| {
            make(range, [None, Some(global), Some(local)])
        })
        .spelled(1, spelling)
        .spelled(2, spelling);
    table
        .scalar(name, move |range, parts: [A; 3]| {
            make(range, parts.map(Some))
        })
        .spelled(1, spelling)
        .spelled(2, spelling)
        .spelled(3, spelling);
}

/// A range with its size of group chosen.
pub struct Range {
    pub dimensions: Val<u32>,
    pub offset: [Val<u64>; 3],
    pub grid: [Val<u64>; 3],
    pub group: [Val<u64>; 3],
}

impl Range {
    /// A block is never compiled for whole groups only, so a group need not divide the grid.
    pub fn read(range: Ptr<NdRange, Private>) -> Self {
        let dimensions = range.field(NdRange::DIMENSIONS).load();
        let read = |field: codegen::Field<NdRange, u64>| {
            [0, 1, 2].map(|axis| range.field(field.entry(axis)).load())
        };
        let (grid, local) = (read(NdRange::GLOBAL), read(NdRange::LOCAL));
        let side = |axis: usize| {
            let [line, plane, space] = USUAL_SIDES.map(|sides| sides[axis]);
            let usual: Val<u64> = select(
                dimensions.eq(1),
                line,
                dimensions.eq(2).pick::<u64>(plane, space),
            );
            select(local[axis].eq(0), grid[axis].clamp(1, usual), local[axis])
        };
        Self {
            dimensions,
            offset: read(NdRange::OFFSET),
            grid,
            group: [0, 1, 2].map(side),
        }
    }

    pub fn items_in_group(&self) -> Val<u64> {
        self.group[0] * self.group[1] * self.group[2]
    }

    pub fn is_empty(&self) -> Val<bool> {
        self.grid[0].min(self.grid[1]).min(self.grid[2]).eq(0)
    }

    /// Whether a dispatch packet can hold it.
    pub fn is_valid(&self) -> Val<bool> {
        let largest = |[x, y, z]: [Val<u64>; 3]| x.max(y).max(z);
        let group = largest(self.group).max(self.items_in_group());
        (self.dimensions - 1).lt(3)
            & largest(self.grid).le(i64::from(u32::MAX))
            & group.le(MOST_IN_A_GROUP as i64)
    }
}
