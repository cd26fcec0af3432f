//! Holds the two references of each real function against each other.

use model::Mode;

use crate::expected::{Expected, Rule, STRICT, WRONG, same};
use crate::functions::Reference;
use crate::inputs;
use crate::symbol::{Case, Symbol};

impl Symbol {
    /// How far `value + rest × unit` is from the reference for one `result` of a case, in ULP or in the
    /// function's own unit. It is infinite if the reference allows only another value.
    pub fn distance_of(&self, case: &Case, result: usize, [value, rest, unit]: [f64; 3]) -> f64 {
        let expected = self.expect(case)[result];
        match expected.rule {
            _ if !self.is_judged(Mode::Default, &self.args(case), &self.expect(case)) => 0.0,
            Rule::Near | Rule::Norm if value.is_finite() => {
                let own = self
                    .unit(Mode::Default, self.args(case).x(), &expected)
                    .unwrap_or(expected.ulp);
                ((value - expected.value) / own + rest * (unit / own)
                    - expected.rest * (expected.ulp / own))
                    .abs()
            }
            // The other reference has missed that the result is exact.
            Rule::Only if unit > 0.0 && value.is_finite() => {
                ((value - expected.value) / unit + rest).abs()
            }
            _ => expected.error(value, self.format, expected.ulp, STRICT),
        }
    }

    /// The largest difference between the f64 reference and MPFR's over the directed cases and
    /// `samples` random ones, in the symbol's unit of error, and the arguments that give it.
    /// Only real functions have two references.
    pub fn compare_references(&self, samples: usize) -> Option<(f64, String)> {
        let cases = inputs::sample(self, samples);
        let differences = cases.iter().flat_map(|case| {
            let results = self.function.results.iter();
            results.filter_map(move |&reference| Some((self.difference(reference, case)?, case)))
        });
        let (largest, case) = differences.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((largest, self.show_case(case)))
    }

    fn difference(&self, reference: Reference, case: &Case) -> Option<f64> {
        let Reference::Real { fast, precise } = reference else {
            return None;
        };
        let args = self.args(case);
        let [fast, precise] =
            [fast(&args), precise(&args).to_f64()].map(|x| Expected::from_f64(x, self.format));
        let sign_is_free = self.function.free_sign.is_some_and(|free| free(&args)[0]);
        if same(fast.value, precise.value) || sign_is_free && fast.value == precise.value {
            Some(0.0)
        } else if [fast.rule, precise.rule] == [Rule::Near; 2] {
            Some(
                (fast.value - precise.value).abs()
                    / self.unit(Mode::Default, args.x(), &precise)?,
            )
        } else {
            Some(WRONG)
        }
    }
}
