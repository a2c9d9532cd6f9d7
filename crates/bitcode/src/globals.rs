//! Comdats, variables, functions, aliases and ifuncs.

use irscore_bitstream::Block;
use irscore_builder::Result;
use irscore_ir::raw::{
    Align, AsmTarget, AttributeSetId, CodeModel, Comdat, ComdatId, Definition, DllStorage, Global,
    Parameter, Sanitizer, Sanitizers, Selection, StringId, Text, ThreadModel, Traits, TypeId,
    Visibility,
};
use irscore_ir::tables::convention::Convention;
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, GlobalKind, Linkage, Name, Property};

use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, lookup_optional, undefined};
use crate::stream::ModuleBlocks;

pub(crate) const VARIABLE: u64 = 7;
pub(crate) const FUNCTION: u64 = 8;
pub(crate) const ALIAS: u64 = 14;
pub(crate) const IFUNC: u64 = 18;

/// What the records of globals refer to, and what they leave for later.
pub(crate) struct Globals<'a> {
    module: Block<'a>,
    names: &'a [u8],
    pub has_version: bool,
    /// That of the next `module asm`.
    pub asm_target: AsmTarget<'a>,
    pub sections: Vec<StringId>,
    pub collectors: Vec<StringId>,
    /// The position of each function that has a body.
    pub definitions: Vec<usize>,
    /// Each global's operands in order, by the numbers of values that may come later.
    operands: Vec<(Definition, u64)>,
    /// Unnamed functions are numbered after all other unnamed globals.
    next_data_number: u32,
    next_function_number: Option<u32>,
}

impl<'a> Globals<'a> {
    pub fn new(blocks: &ModuleBlocks<'a>) -> Self {
        Self {
            module: blocks.module,
            names: blocks.names,
            has_version: false,
            asm_target: AsmTarget::default(),
            sections: Vec::new(),
            collectors: Vec::new(),
            definitions: Vec::new(),
            operands: Vec::new(),
            next_data_number: 0,
            next_function_number: None,
        }
    }
}

/// The properties that several kinds of global have, as they are stored. Zero is the default.
#[derive(Default)]
struct Stored {
    linkage: u64,
    visibility: u64,
    dll_storage: u64,
    thread_local: u64,
    unnamed_addr: u64,
    dso_local: u64,
    align: u64,
    section: u64,
    comdat: u64,
    partition: [u64; 2],
}

impl<'a> Reader<'a> {
    pub fn comdat(&mut self, fields: &[u64], globals: &Globals<'a>) -> Result<()> {
        let [offset, len, selection] = Fields(fields).array()?;
        let name = self.name_at([offset, len], globals)?.into();
        let selection = lookup_optional(Selection::ALL, selection, "comdat selection")?;
        let selection = selection.or(Some(Selection::Any));
        self.builder.arena.comdats.push(Comdat { name, selection, span: NOWHERE });
        self.builder.directive(DirectiveKind::Comdat, NOWHERE);
        Ok(())
    }

    pub fn global(&mut self, code: u64, fields: &[u64], globals: &mut Globals<'a>) -> Result<()> {
        require!(globals.has_version, "a global comes before the module's version");
        let mut fields = Fields(fields);
        let [offset, len, ty] = fields.array()?;
        let name = match self.name_at([offset, len], globals)? {
            [] => Name::from_number(self.next_number(code, globals)?),
            text => Name::from_text(text.into()),
        };
        let ty = self.ty(ty)?;
        match code {
            VARIABLE => self.variable(name, ty, fields, globals),
            FUNCTION => self.function_header(name, ty, fields, globals),
            ALIAS => self.alias(GlobalKind::Alias, name, ty, fields, globals),
            _ => self.alias(GlobalKind::IFunc, name, ty, fields, globals),
        }
    }

    fn variable(
        &mut self,
        name: Name<'a>,
        ty: TypeId,
        mut fields: Fields,
        globals: &mut Globals<'a>,
    ) -> Result<()> {
        let [flags, initializer, linkage, align, section] = fields.array()?;
        let [visibility, thread_local, unnamed_addr, is_external, dll_storage] = fields.padded();
        let [comdat, attributes, dso_local] = fields.padded();
        let (partition, [sanitizers, code_model]) = (fields.padded(), fields.padded());
        self.note_more_fields("a variable", &fields);
        require!(flags & 2 != 0, "a variable does not state its type");
        self.builder.check_variable_type(ty, NOWHERE)?;

        let mut global = self.declare(GlobalKind::Variable, name, ty, flags >> 2)?;
        global.properties = (global.properties.with(Property::Constant, flags & 1 != 0))
            .with(Property::ExternallyInitialized, is_external != 0);
        let list = self.attribute_list(attributes);
        let attributes = &mut self.builder.interned().attributes;
        if attributes[list].function != AttributeSetId::EMPTY {
            global.attributes = attributes.list(attributes[list].function, &[]);
        }
        let sanitizers = (Sanitizer::ALL.iter().zip(0..))
            .fold(Sanitizers::EMPTY, |set, (&it, bit)| set.with(it, sanitizers >> bit & 1 != 0));
        let code_model = lookup_optional(CodeModel::ALL, code_model, "code model")?;
        #[rustfmt::skip]
        let stored = Stored {
            linkage, visibility, dll_storage, thread_local, unnamed_addr, dso_local, align, section,
            comdat, partition,
        };
        let traits = Traits { sanitizers, code_model, ..Traits::default() };
        self.describe(&mut global, &stored, traits, globals)?;
        let at = Definition::Data(self.builder.add_data(global) as u32);
        globals.operands.extend(initializer.checked_sub(1).map(|number| (at, number)));
        Ok(())
    }

    fn function_header(
        &mut self,
        name: Name<'a>,
        ty: TypeId,
        mut fields: Fields,
        globals: &mut Globals<'a>,
    ) -> Result<()> {
        let [convention, is_declaration, linkage, attributes, align, section, visibility] =
            fields.array()?;
        let [collector, unnamed_addr, prologue, dll_storage, comdat] = fields.padded();
        let [prefix, personality, dso_local] = fields.padded();
        let space =
            fields.optional().unwrap_or(self.builder.arena.header.layout.program_space.into());
        let (partition, preferred_align) = (fields.padded(), alignment(fields.or_zero())?);
        self.note_more_fields("a function", &fields);
        if preferred_align.is_some() {
            self.builder.only_in(features::PREFERRED_ALIGNMENT, NOWHERE, "'prefalign'");
        }
        let Some((_, parameters, _)) = self.builder.types().signature(ty) else {
            return corrupt!("a function cannot have type {}", self.builder.quote_type(ty));
        };
        let parameter = |&ty| Parameter { ty, name: Text::EMPTY, span: NOWHERE };
        let parameters: Box<[_]> = parameters.iter().map(parameter).collect();
        self.spend(parameters.len())?;

        let mut global = self.declare(GlobalKind::Function, name, ty, space)?;
        global.attributes = self.suited(self.attribute_list(attributes), ty)?;
        let at = self.builder.arena.functions.len();
        use Property::{Personality, Prefix, Prologue};
        for (property, number) in
            [(Prefix, prefix), (Prologue, prologue), (Personality, personality)]
        {
            if let Some(number) = number.checked_sub(1) {
                global.properties.insert(property);
                globals.operands.push((Definition::Function(at as u32), number));
            }
        }
        require!(convention < 1 << 10, "there is no calling convention {convention}");
        let gc = lookup_optional(&globals.collectors, collector, "garbage collector")?;
        #[rustfmt::skip]
        let stored = Stored {
            linkage, visibility, dll_storage, thread_local: 0, unnamed_addr, dso_local, align,
            section, comdat, partition,
        };
        let traits = Traits {
            convention: written_convention(convention),
            gc,
            preferred_align,
            ..Traits::default()
        };
        self.describe(&mut global, &stored, traits, globals)?;
        self.builder.add_function(global, parameters);
        globals.definitions.extend((is_declaration == 0).then_some(at));
        Ok(())
    }

    /// An alias or an ifunc.
    fn alias(
        &mut self,
        kind: GlobalKind,
        name: Name<'a>,
        ty: TypeId,
        mut fields: Fields,
        globals: &mut Globals<'a>,
    ) -> Result<()> {
        let [space, target, linkage] = fields.array()?;
        let mut stored = Stored { linkage, visibility: fields.or_zero(), ..Stored::default() };
        if kind == GlobalKind::Alias {
            [stored.dll_storage, stored.thread_local, stored.unnamed_addr] = fields.padded();
        }
        (stored.dso_local, stored.partition) = (fields.or_zero(), fields.padded());
        self.note_more_fields("an alias or an ifunc", &fields);
        let mut global = self.declare(kind, name, ty, space)?;
        self.describe(&mut global, &stored, Traits::default(), globals)?;
        globals.operands.push((Definition::Data(self.builder.add_data(global) as u32), target));
        Ok(())
    }

    /// Starts a global, whose address is the next value.
    fn declare(
        &mut self,
        kind: GlobalKind,
        name: Name<'a>,
        ty: TypeId,
        space: u64,
    ) -> Result<Global> {
        let pointer = self.pointer_type(space)?;
        let symbol = self.builder.new_symbol(name, pointer, NOWHERE)?;
        self.push_constant(self.builder.arena.interned.symbols[symbol.index()].address);
        Ok(Global::new(symbol, kind, ty, NOWHERE))
    }

    /// Gives `global` the properties that LLVM would print.
    fn describe(
        &mut self,
        global: &mut Global,
        stored: &Stored,
        mut traits: Traits,
        globals: &Globals<'a>,
    ) -> Result<()> {
        global.linkage = linkage(stored.linkage);
        if !global.linkage.is_local() {
            traits.visibility = lookup_optional(Visibility::ALL, stored.visibility, "visibility")?;
            traits.dll_storage =
                lookup_optional(DllStorage::ALL, stored.dll_storage, "DLL storage")?;
        }
        let is_local_anyway = global.linkage.is_local()
            || (traits.visibility.is_some() && global.linkage != Linkage::ExternWeak);
        global.properties = (global.properties)
            .with(Property::DsoLocal, stored.dso_local == 1 && !is_local_anyway)
            .with(Property::UnnamedAddr, stored.unnamed_addr == 1)
            .with(Property::LocalUnnamedAddr, stored.unnamed_addr == 2);
        global.align = alignment(stored.align)?;
        if stored.comdat > self.builder.arena.comdats.len() as u64 {
            return Err(undefined("comdat", stored.comdat));
        }
        global.comdat = (stored.comdat as usize).checked_sub(1).map(ComdatId::new);
        traits.thread_local = lookup_optional(ThreadModel::ALL, stored.thread_local, "TLS model")?;
        traits.section = lookup_optional(&globals.sections, stored.section, "section")?;
        if stored.partition[1] > 0 {
            let partition = self.name_at(stored.partition, globals)?;
            traits.partition = Some(self.intern(partition));
        }
        global.set_traits(traits);
        Ok(())
    }

    fn name_at(&mut self, [offset, len]: [u64; 2], globals: &Globals<'a>) -> Result<&'a [u8]> {
        let name = || globals.names.get(offset.try_into().ok()?..)?.get(..len.try_into().ok()?);
        match name() {
            Some(name) => self.spend(name.len() / 8).map(|()| name),
            None if globals.names.is_empty() => corrupt!("the table of names is cut off"),
            None => corrupt!("a name lies outside the table of names"),
        }
    }

    /// The number that LLVM prints for the next global without a name.
    fn next_number(&mut self, code: u64, globals: &mut Globals<'a>) -> Result<u32> {
        if code == FUNCTION && globals.next_function_number.is_none() {
            let (bit, mut count) = (self.bit, 0);
            self.each_record(globals.module, |_, record| {
                let is_data = matches!(record.code, VARIABLE | ALIAS | IFUNC);
                count += u32::from(is_data && record.operands.get(1) == Some(&0));
                Ok(())
            })?;
            (self.bit, globals.next_function_number) = (bit, Some(count));
        }
        let next = match &mut globals.next_function_number {
            Some(next) if code == FUNCTION => next,
            _ => &mut globals.next_data_number,
        };
        *next += 1;
        Ok(*next - 1)
    }

    /// Gives the globals their initializers, targets and the like, once the constants are read.
    pub fn give_operands(&mut self, globals: &Globals<'a>) -> Result<()> {
        for &(at, number) in &globals.operands {
            let operand = self.constant(number)?;
            let global = self.builder.arena.global(at);
            let address = self.builder.arena.interned.symbols[global.symbol.index()].address;
            let found = self.builder.type_of(operand);
            let wanted = match global.kind {
                GlobalKind::Variable => global.value_type,
                GlobalKind::Alias => self.builder.type_of(address),
                _ => found,
            };
            self.builder.check_type(found, wanted, NOWHERE)?;
            self.global_mut(at).operands.push(operand);
        }
        Ok(())
    }

    pub fn global_mut(&mut self, at: Definition) -> &mut Global {
        match at {
            Definition::Function(at) => &mut self.builder.arena.functions[at as usize].global,
            Definition::Data(at) => &mut self.builder.arena.data[at as usize],
        }
    }
}

/// An alignment is stored as one more than its logarithm.
#[inline(always)]
pub(crate) fn alignment(stored: u64) -> Result<Option<Align>> {
    require!(stored <= 33, "an alignment is too large");
    Ok((stored as u8).checked_sub(1).map(Align))
}

/// The default convention is not written.
#[inline(always)]
pub(crate) fn written_convention(number: u64) -> Option<Convention> {
    Some(Convention(number as u32)).filter(|&it| it != Convention::C)
}

/// Several have had two numbers, and LLVM takes any that it does not know as external.
fn linkage(number: u64) -> Linkage {
    match number {
        2 => Linkage::Appending,
        3 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 | 13 | 14 => Linkage::Private,
        12 => Linkage::AvailableExternally,
        1 | 16 => Linkage::Weak,
        10 | 17 => Linkage::WeakOdr,
        4 | 18 => Linkage::LinkOnce,
        11 | 19 => Linkage::LinkOnceOdr,
        _ => Linkage::External,
    }
}
