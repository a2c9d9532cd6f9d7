//! The optional things that instructions, globals and modules carry.

mod attributes;
mod global;
mod instruction;
mod module;

use std::borrow::Cow;

use foldhash::HashSet;
use irscore_ir::raw::{AttributeKey, ConstantId, Definition, NodeId, PackedSlot, StringId};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{DirectiveKind, Flag, Property, Qualifier, named_enum};

pub(crate) use attributes::retain_attributes;
pub(crate) use module::intern_names;

use crate::debug_info::flag_name;
use crate::error::Result;
use crate::ids::Serial;
use crate::{EditError, Editor, FunctionId, GlobalId, InstructionId};

/// What carries an [`Extra`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// The module as a whole.
    Module,
    /// A function, a variable, an alias or an ifunc.
    Global(GlobalId),
    /// An instruction.
    Instruction(InstructionId),
}

impl From<GlobalId> for Owner {
    fn from(id: GlobalId) -> Self {
        Self::Global(id)
    }
}

impl From<FunctionId> for Owner {
    fn from(id: FunctionId) -> Self {
        Self::Global(id.into())
    }
}

impl From<InstructionId> for Owner {
    fn from(id: InstructionId) -> Self {
        Self::Instruction(id)
    }
}

named_enum! {
    /// What an [`Extra`] is.
    pub enum ExtraKind {
        /// One of an instruction's flags, such as `nsw`.
        Flag = "flag",
        /// An instruction's alignment, volatility, atomicity, tail marker and the like.
        Qualifier = "qualifier",
        /// One attribute in one position of a function, a call or a variable.
        Attribute = "attribute",
        /// The metadata of one kind. A function's `dbg` takes its locations and records with it.
        Attachment = "attachment",
        /// A call's operand bundles with one tag.
        Bundle = "bundle",
        /// The debug records before an instruction that are about one variable or label.
        DebugRecords = "debug_records",
        /// A global's linkage, section, comdat, personality and the like.
        Property = "property",
        /// An element of an initializer, which becomes zero. `llvm.used` and its kin lose it.
        Element = "element",
        /// A global's long name, the local names of a function, or the names of the types.
        Name = "name",
        /// A whole list of named metadata.
        NamedMetadata = "named_metadata",
        /// One entry of named metadata, such as a module flag. The last takes its list with it.
        NamedEntry = "named_entry",
        /// An optional field of debug info, such as `retainedNodes` or `column`.
        DebugField = "debug_field",
        /// The source's name, the triple, the data layout, a line of module asm, or `uselistorder`s.
        Directive = "directive",
    }
}

/// Something optional that its owner can lose. [`Editor::extras`] lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extra {
    family: Serial,
    owner: Owner,
    what: What,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum What {
    Flag(Flag),
    Qualifier(Qualifier),
    /// A position is 0 for the whole, 1 for the result, and then one for each parameter. Those of
    /// parameters hold for as long as the owner has this layout.
    Attribute {
        position: u32,
        key: AttributeKey,
        layout: Option<Serial>,
    },
    Attachment(StringId),
    Bundle(StringId),
    /// Those about this variable or label, which give it this constant or else any other value.
    DebugRecords((PackedSlot, Option<ConstantId>)),
    Linkage,
    Property(Property),
    Element(u32),
    /// An entry of `llvm.used` or its kin, where positions shift.
    ListEntry(ConstantId),
    GlobalName,
    LocalNames,
    TypeNames,
    NamedMetadata(StringId),
    NamedEntry(StringId, NodeId),
    DebugField(NodeId, Field),
    Directive(DirectiveKind),
    AsmLine(StringId),
    UseOrders,
}

impl Extra {
    /// What carries it.
    pub fn owner(self) -> Owner {
        self.owner
    }

    /// For an attribute, 0 if it is on the whole, 1 on the result, and from 2 on a parameter.
    #[doc(hidden)]
    pub fn position(self) -> Option<u32> {
        if let What::Attribute { position, .. } = self.what { Some(position) } else { None }
    }

    /// What it is.
    pub fn kind(self) -> ExtraKind {
        match self.what {
            What::Flag(_) => ExtraKind::Flag,
            What::Qualifier(_) => ExtraKind::Qualifier,
            What::Attribute { .. } => ExtraKind::Attribute,
            What::Attachment(_) => ExtraKind::Attachment,
            What::Bundle(_) => ExtraKind::Bundle,
            What::DebugRecords(_) => ExtraKind::DebugRecords,
            What::Linkage | What::Property(_) => ExtraKind::Property,
            What::Element(_) | What::ListEntry(_) => ExtraKind::Element,
            What::GlobalName | What::LocalNames | What::TypeNames => ExtraKind::Name,
            What::NamedMetadata(_) => ExtraKind::NamedMetadata,
            What::NamedEntry(..) => ExtraKind::NamedEntry,
            What::DebugField(..) => ExtraKind::DebugField,
            What::Directive(_) | What::AsmLine(_) | What::UseOrders => ExtraKind::Directive,
        }
    }
}

/// # Attributes, flags, metadata and other extras
///
/// ```
/// # use irscore::edit::Editor;
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"define i32 @f(ptr %p) { %x = load volatile i32, ptr %p, align 4  ret i32 %x }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let load = editor.id(editor.module().function(0).unwrap().instruction(0).unwrap());
///
/// let extras = editor.extras(load.into())?;
/// assert!(extras.iter().map(|&extra| editor.name_of(extra)).eq(["align", "volatile"]));
/// editor.remove_extras(&extras)?;
/// assert!(String::from_utf8(editor.text()?)?.contains("%x = load i32, ptr %p\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// What `owner` can lose. What LLVM requires there or would put back, such as the attributes
    /// of an intrinsic, is left out, but for a few that only the verifier can tell are needed.
    /// Those of a function do not include those of its instructions.
    pub fn extras(&self, owner: Owner) -> Result<Vec<Extra>> {
        let all = match owner {
            Owner::Module => self.module_extras(),
            Owner::Global(id) => self.find(id).map(|_| self.global_extras(id.symbol))?,
            Owner::Instruction(id) => self.instruction_extras(self.find(id)?),
        };
        Ok(all.into_iter().map(|what| Extra { family: self.family, owner, what }).collect())
    }

    /// The word for an extra, such as `nsw`, `nounwind`, `tbaa`, `personality` or `llvm.ident`.
    /// That of a module flag is its key. It is empty for an extra of an unrelated editor.
    pub fn name_of(&self, extra: Extra) -> Cow<'_, str> {
        let arena = self.arena();
        // A fork has strings of its own, but no extra is made of one of those.
        let text = |id| String::from_utf8_lossy(&arena.interned.strings[id]);
        Cow::Borrowed(match extra.what {
            _ if extra.family != self.family => "",
            What::Attribute { key: AttributeKey::Keyword(kind), .. } => kind.name(),
            What::NamedEntry(list, node) if text(list) == "llvm.module.flags" => {
                return String::from_utf8_lossy(flag_name(arena, node).unwrap_or_default());
            }
            What::Attribute {
                key: AttributeKey::String(id) | AttributeKey::Unknown(id), ..
            }
            | What::Attachment(id)
            | What::Bundle(id)
            | What::NamedMetadata(id)
            | What::NamedEntry(id, _) => return text(id),
            What::Flag(flag) => flag.name(),
            What::Qualifier(qualifier) => qualifier.name(),
            What::Linkage => "linkage",
            What::Property(property) => property.name(),
            What::LocalNames => "local_names",
            What::UseOrders => "uselistorder",
            What::TypeNames => "type_names",
            What::DebugField(_, field) => field.name(),
            What::Directive(kind) => kind.name(),
            What::AsmLine(_) => DirectiveKind::ModuleAsm.name(),
            _ => extra.kind().name(),
        })
    }

    /// Removes extras. One that its owner has already lost is passed over.
    ///
    /// What needs one goes with it: `optnone` with `noinline`, and all debug info with
    /// `!llvm.dbg.cu` or the flag of its version.
    pub fn remove_extras(&mut self, extras: &[Extra]) -> Result {
        let (mut in_code, mut in_module, mut renamed) =
            (Vec::new(), HashSet::default(), Vec::new());
        let mut in_data = std::collections::BTreeMap::<u32, HashSet<What>>::new();
        for &Extra { family, owner, what } in extras {
            let is_current = |layout: Serial| match what {
                What::Attribute { layout: Some(own), .. } if own != layout => {
                    Err(EditError::stale())
                }
                _ => Ok(()),
            };
            match owner {
                _ if family != self.family => return Err(EditError::stale()),
                Owner::Module => _ = in_module.insert(what),
                Owner::Instruction(id) => {
                    let it = self.find(id)?;
                    is_current(self.serials(id.function()).layout(it.index()))?;
                    in_code.push((it.function().index(), (Some(it.index()), what)));
                }
                Owner::Global(id) => {
                    is_current(self.serials_of(id.symbol).signature)?;
                    match self.definition(id.symbol).ok_or_else(EditError::stale)? {
                        _ if what == What::GlobalName => renamed.push(id.symbol),
                        Definition::Function(at) => in_code.push((at as usize, (None, what))),
                        Definition::Data(at) => _ = in_data.entry(at).or_default().insert(what),
                    }
                }
            }
        }
        self.operation(|editor| {
            editor.edit_functions(in_code, |draft, editor, mut extras| {
                extras.sort_by_key(|&(owner, _)| owner);
                for of_owner in extras.chunk_by(|a, b| a.0 == b.0) {
                    let lost = of_owner.iter().map(|&(_, what)| what).collect();
                    match of_owner[0].0 {
                        Some(at) => {
                            draft.instructions[at].lose(&lost, &draft.metadata, editor.interned());
                        }
                        None => editor.take_from_function(draft, &lost),
                    }
                }
                Ok(())
            })?;
            editor.take_from_data(in_data)?;
            if !renamed.is_empty() {
                editor.rename_globals(&renamed);
            }
            editor.take_from_module(&in_module)
        })
    }
}
