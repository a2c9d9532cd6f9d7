//! Macros that derive an enum, its names and its bit set from one list.

/// The number of ones in `bits`. Most sets fit a byte, and baseline x86-64 takes a dozen
/// instructions to count even those.
#[inline]
pub(crate) const fn count_ones(bits: u64) -> usize {
    const IN_BYTE: &[u8; 256] = &{
        let (mut counts, mut byte) = ([0; _], 0);
        while byte < counts.len() {
            counts[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        counts
    };
    if bits < 256 { IN_BYTE[bits as usize] as usize } else { bits.count_ones() as usize }
}

/// Defines a fieldless enum whose variants each have a name.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $vis:vis enum $Enum:ident { $($(#[$variant_meta:meta])* $Variant:ident = $name:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $vis enum $Enum {
            $(#[doc = concat!("`", $name, "`.")] $(#[$variant_meta])* $Variant,)*
        }

        impl $Enum {
            /// Every variant, in the order of declaration.
            pub const ALL: &'static [Self] = &[$(Self::$Variant),*];

            /// The name that heads the variant's documentation.
            #[inline]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name,)*
                }
            }
        }

        impl ::std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// Defines a bit set over an enum made by `named_enum!`.
macro_rules! enum_set {
    ($(#[$meta:meta])* pub struct $Set:ident($Bits:ty) of $Member:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $Set($Bits);

        const _: () = assert!($Member::ALL.len() <= <$Bits>::BITS as usize);

        impl $Set {
            /// The set with no members.
            pub const EMPTY: Self = Self(0);

            /// The set of exactly these members.
            pub const fn of(mut members: &[$Member]) -> Self {
                let mut set = Self::EMPTY;
                while let [first, rest @ ..] = members {
                    set.insert(*first);
                    members = rest;
                }
                set
            }

            /// Adds a member.
            #[inline]
            pub const fn insert(&mut self, member: $Member) {
                self.0 |= 1 << member as u32;
            }

            /// The set with `member` too, if it `belongs`.
            #[doc(hidden)]
            #[inline]
            pub const fn with(self, member: $Member, belongs: bool) -> Self {
                Self(self.0 | (belongs as $Bits) << member as u32)
            }

            /// The members that `other` lacks.
            #[inline]
            pub const fn difference(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// Whether `member` is in the set.
            #[inline]
            pub const fn contains(self, member: $Member) -> bool {
                self.0 & 1 << member as u32 != 0
            }

            /// The members of either set.
            #[inline]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// The members of both sets.
            #[inline]
            pub const fn intersection(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }

            /// The number of members.
            #[inline]
            pub const fn len(self) -> usize {
                $crate::macros::count_ones(self.0 as u64)
            }

            /// Whether there are no members.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// The members, in the order of their declaration.
            #[inline]
            pub fn iter(self) -> impl Iterator<Item = $Member> {
                let mut rest = self.0;
                std::iter::from_fn(move || {
                    let member = $Member::ALL.get(rest.trailing_zeros() as usize)?;
                    rest &= rest - 1;
                    Some(*member)
                })
            }
        }

        impl std::fmt::Debug for $Set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_set().entries(self.iter()).finish()
            }
        }
    };
}

/// Defines a sum that is split by the variants of an enum made by `named_enum!`.
#[doc(hidden)]
#[macro_export]
macro_rules! breakdown {
    ($(#[$meta:meta])* pub struct $Sum:ident of $Part:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        pub struct $Sum([u64; $Part::ALL.len()]);

        impl $Sum {
            /// The sum of the parts.
            pub fn total(&self) -> u64 {
                self.0.iter().sum()
            }

            /// One part.
            pub fn get(&self, part: $Part) -> u64 {
                self.0[part as usize]
            }

            /// Every part, zeros included.
            pub fn iter(&self) -> impl ExactSizeIterator<Item = ($Part, u64)> + '_ {
                $Part::ALL.iter().map(|&part| (part, self.get(part)))
            }

            #[inline]
            pub(crate) fn add(&mut self, part: $Part, amount: u64) {
                self.0[part as usize] += amount;
            }

            pub(crate) fn add_all(&mut self, other: &Self) {
                other.iter().for_each(|(part, amount)| self.add(part, amount));
            }

            #[allow(dead_code, reason = "only the score of IR is kept up to date")]
            pub(crate) fn subtract_all(&mut self, other: &Self) {
                other.iter().for_each(|(part, amount)| self.0[part as usize] -= amount);
            }
        }

        impl ::std::fmt::Debug for $Sum {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_map().entries(self.iter()).finish()
            }
        }
    };
}
