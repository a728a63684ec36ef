//! Turns the list of operations into everything that must name them all.

macro_rules! operations {
    (
        money { $($money_name:literal => $money_file:ident::$money:ident,)+ }
        batched { $($batched_name:literal => $batched_file:ident::$batched:ident,)+ }
        other { $($other_name:literal => $other_file:ident::$other:ident,)+ }
    ) => {
        registry::operations! {
            @all
            $($money_name => $money_file::$money,)+
            $($batched_name => $batched_file::$batched,)+
            $($other_name => $other_file::$other,)+
        }

        /// Shows a catalog each operation that callers may put in a batch.
        pub fn list_offered(catalog: &mut impl Catalog) {
            $(catalog.money::<$money>($money_name);)+
            $(catalog.batched::<$batched>($batched_name);)+
        }

        impl Operation {
            /// The refusals that its description lists, if it has one.
            pub fn described_refusals(&self) -> Option<&'static [&'static str]> {
                match self {
                    $(Self::$money(_) => Some($money::REFUSALS),)+
                    $(Self::$batched(_) => Some($batched::REFUSALS),)+
                    _ => None,
                }
            }
        }
    };
    (@all $($name:literal => $file:ident::$type:ident,)+) => {
        $(pub use $file::$type;)+

        #[derive(Clone, Debug, serde::Serialize)]
        pub enum Operation {
            $(#[serde(rename = $name)] $type($type),)+
        }

        impl Operation {
            pub fn name(&self) -> &'static str {
                match self { $(Self::$type(_) => $name,)+ }
            }

            pub fn rule(&self) -> &dyn Rule {
                match self { $(Self::$type(rule) => rule,)+ }
            }

            pub fn rule_mut(&mut self) -> &mut dyn Rule {
                match self { $(Self::$type(rule) => rule,)+ }
            }
        }

        $(impl From<$type> for Operation {
            fn from(operation: $type) -> Self {
                Self::$type(operation)
            }
        })+
    };
}

pub(super) use operations;
