//! Takes lines, constraints and options from inline asm.

use irscore_ir::raw::{
    AsmOption, AsmOptions, InlineAsm, Interned, Role, Slot, TypeId, constraint_roles,
};

use crate::draft::Instruction;
use crate::error::Result;
use crate::signature::NewSignature;
use crate::{EditError, Editor, InstructionId};

/// Something that inline asm can lose.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AsmPart {
    /// The line at this position.
    Line(usize),
    /// The constraint at this position, with its argument or its result.
    Constraint(usize),
    Option(AsmOption),
}

#[doc(hidden)]
impl Editor<'_> {
    /// What the asm that `call` calls can lose, and the text of each part.
    pub fn asm_parts(&self, call: irscore_ir::Instruction<'_>) -> Vec<(AsmPart, &[u8])> {
        let callee = call.function().body().call(call.index()).map(|it| it.callee);
        let Some(Slot::InlineAsm(asm)) = callee else { return Vec::new() };
        let interned = &self.arena().interned;
        let InlineAsm { text, constraints, options } = interned.asm[asm];
        let (text, constraints) = (&*interned.strings[text], &*interned.strings[constraints]);

        // To take an operand away gives the later ones other numbers.
        let numbers = text.split(|&it| it == b'$').skip(1).chain(pieces(constraints, b','));
        let last_named = numbers.filter_map(leading_number).max();
        let roles = constraint_roles(constraints).unwrap_or_default();
        let constraints = pieces(constraints, b',').zip(roles).enumerate();
        let constraints = constraints
            .filter(|&(at, (_, role))| role != Role::Label && Some(at) > last_named)
            .map(|(at, (text, _))| (AsmPart::Constraint(at), text));
        let lines = pieces(text, b'\n').enumerate().map(|(at, it)| (AsmPart::Line(at), it));
        let options = options.iter().map(|it| (AsmPart::Option(it), it.name().as_bytes()));
        constraints.chain(options).chain(lines).collect()
    }

    /// Takes parts from the asm of these calls. If an output goes, the uses of the call become zero.
    pub fn trim_asm(&mut self, parts: &[(InstructionId, AsmPart)]) -> Result {
        let parts = self.locate_each(parts, |it, &part| Ok((it.index(), part)))?;
        self.edit_functions(parts, |draft, editor, mut parts| {
            let mut signatures = Vec::new();
            parts.sort_by_key(|&(at, _)| at);
            for of_call in parts.chunk_by(|a, b| a.0 == b.0) {
                let (at, lost) = (of_call[0].0, of_call.iter().map(|it| it.1).collect());
                let signature = draft.instructions[at].trim_asm(&lost, editor.interned());
                signatures.push((at, signature.ok_or_else(|| EditError::refused("it is no asm"))?));
            }
            draft.change_calls(signatures.iter().map(|(at, it)| (*at, it)), editor.interned());
            Ok(())
        })
    }
}

impl Instruction {
    /// Gives the signature that the call must then have.
    fn trim_asm(
        &mut self,
        lost: &foldhash::HashSet<AsmPart>,
        interned: &mut Interned<'_>,
    ) -> Option<NewSignature> {
        let Slot::InlineAsm(old) = self.callee()? else { return None };
        let old = interned.asm[old];
        let roles = constraint_roles(&interned.strings[old.constraints])?;
        let mut trim = |text, separator, part: fn(usize) -> AsmPart| {
            let all = pieces(&interned.strings[text], separator).enumerate();
            let kept: Vec<_> =
                all.filter(|it| !lost.contains(&part(it.0))).map(|it| it.1).collect();
            let text = kept.join(&separator);
            interned.strings.intern(text.into())
        };
        let text = trim(old.text, b'\n', AsmPart::Line);
        let constraints = trim(old.constraints, b',', AsmPart::Constraint);
        let options = old.options.iter().filter(|&it| !lost.contains(&AsmPart::Option(it)));
        let options = AsmOptions::of(&options.collect::<Vec<_>>());
        let asm = interned.asm.intern(InlineAsm { text, constraints, options });
        *self.operands.last_mut()? = Slot::InlineAsm(asm);

        let stays = |suits: fn(Role) -> bool| {
            let own = roles.iter().enumerate().filter(move |&(_, &role)| suits(role));
            own.map(|(at, _)| !lost.contains(&AsmPart::Constraint(at)))
        };
        let outputs = interned.types.fields(self.ty).unwrap_or(std::slice::from_ref(&self.ty));
        let kept = outputs.iter().zip(stays(|it| it == Role::Output)).filter(|it| it.1);
        let result = match kept.map(|it| *it.0).collect::<Vec<_>>()[..] {
            [] => TypeId::VOID,
            [only] => only,
            ref kept if kept.len() == outputs.len() => self.ty,
            ref kept => interned.types.structure(kept, false),
        };
        let kept = stays(Role::has_argument).collect();
        NewSignature::new(self.named_type()?, kept, Vec::new(), result, interned)
    }
}

/// An empty text has no pieces.
fn pieces(text: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    text.split(move |&byte| byte == separator).filter(|_| !text.is_empty())
}

/// The number of the operand in `0`, or in what follows the `$` of `$0` or `${0:x}`.
fn leading_number(text: &[u8]) -> Option<usize> {
    let text = text.strip_prefix(b"{").unwrap_or(text);
    let len = text.iter().take_while(|it| it.is_ascii_digit()).count();
    str::from_utf8(&text[..len]).ok()?.parse().ok()
}
