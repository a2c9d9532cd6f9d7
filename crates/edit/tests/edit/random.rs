//! Makes one edit at random.

use fastrand::Rng;
use irscore::edit::{EditError, Editor, Ending, Owner, Replacement, Use, ValueId};
use irscore::ir::{Function, Opcode, Value};

/// Up to a few of `items`, or now and then about half of them.
fn some<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Vec<T> {
    let items: Vec<_> = items.into_iter().collect();
    let count = if rng.u8(..4) == 0 { items.len().div_ceil(2) } else { rng.usize(1..4) };
    rng.choose_multiple(items, count)
}

fn replacement(rng: &mut Rng, values: &[ValueId]) -> Replacement {
    match rng.u8(..8) {
        0 => Replacement::One,
        1 => Replacement::Poison,
        2 => Replacement::NewParameter,
        3 if !values.is_empty() => Replacement::Value(values[rng.usize(..values.len())]),
        _ => Replacement::Zero,
    }
}

/// Gives the name of the operation, and how it went.
pub fn edit(editor: &mut Editor<'_>, rng: &mut Rng) -> (&'static str, Result<(), EditError>) {
    let module = editor.module();
    let all_globals = module.globals().chain(module.functions().map(Function::as_global));
    let globals = some(rng, all_globals.map(|it| editor.id(it)));
    let ordinary = module.functions().filter(|it| !it.name().to_bytes().starts_with(b"llvm."));
    let functions = some(rng, ordinary);
    let definitions = some(rng, module.functions().filter(|it| !it.is_declaration()));
    let code: Vec<_> = definitions.iter().flat_map(|it| it.instructions()).collect();
    let instructions = || code.iter().map(|&it| editor.id(it));
    let operands = || code.iter().flat_map(|it| it.operands());
    let blocks: Vec<_> = definitions.iter().flat_map(|it| it.blocks()).collect();
    let parameters: Vec<_> =
        functions.iter().flat_map(|it| it.parameters()).map(|it| editor.id(it)).collect();
    let function_ids: Vec<_> = functions.iter().map(|&it| editor.id(it)).collect();
    let results = code.iter().filter(|it| it.ty().to_string() != "void");
    let mut values: Vec<ValueId> = results.map(|&it| editor.id(it).into()).collect();
    values.extend(parameters.iter().map(|&it| ValueId::from(it)));
    values.extend(globals.iter().map(|&it| ValueId::from(it)));
    let ending = if rng.bool() { Ending::Return } else { Ending::Unreachable };

    macro_rules! call {
        ($operation:ident()) => {
            (stringify!($operation), editor.$operation())
        };
        ($operation:ident($items:expr $(; $argument:expr)?)) => {{
            let items = $items;
            (stringify!($operation), editor.$operation(&items $(, $argument)?))
        }};
    }
    match rng.u8(..26) {
        0 | 1 => call!(remove_instructions(some(
            rng,
            instructions().filter(|&it| editor.is_removable(it))
        ))),
        2 => {
            let invokes = code.iter().filter(|it| it.opcode() == Opcode::Invoke);
            call!(invokes_to_calls(some(rng, invokes.map(|&it| editor.id(it)))))
        }
        3 => call!(inline_calls(some(rng, instructions().filter(|&it| editor.is_inlinable(it))))),
        4 => {
            let labels = operands().filter(|it| matches!(it.value(), Value::Block(_)));
            call!(remove_edges(some(rng, labels.map(|it| editor.id(it))); ending))
        }
        5 => {
            call!(remove_blocks(some(rng, blocks.into_iter().filter(|it| it.index() > 0).map(|it| editor.id(it))); ending))
        }
        6 => call!(remove_unreachable_blocks(function_ids)),
        7 => call!(merge_blocks(
            blocks
                .into_iter()
                .map(|it| editor.id(it))
                .filter(|_| rng.u8(..4) > 0)
                .collect::<Vec<_>>()
        )),
        8 => {
            call!(end_blocks(some(rng, instructions().filter(|&it| editor.is_removable(it))); ending))
        }
        9 | 10 => {
            let places = operands().map(|it| editor.id(it)).filter(|&it| editor.is_replaceable(it));
            let new = replacement(rng, &values);
            call!(replace_uses(some(rng, places.map(|it| (Use::from(it), new)))))
        }
        11 => {
            let uses = some(rng, &values).into_iter().flat_map(|&it| editor.uses(it).unwrap());
            let new = replacement(rng, &values);
            call!(replace_uses(some(rng, uses.map(|it| (it, new)))))
        }
        12 => {
            let new = replacement(rng, &values);
            call!(replace_values(some(rng, values.iter().map(|&it| (it, new)))))
        }
        13 => call!(remove_parameters(some(rng, parameters))),
        14 => call!(remove_results(function_ids)),
        15 if let Some(&ValueId::Instruction(value)) = rng.choice(&values) => {
            ("make_result", editor.make_result(value))
        }
        16 => call!(remove_globals(globals)),
        17 => call!(make_declarations(globals)),
        18 => match rng.u8(..5) {
            0 => call!(extract_functions(function_ids)),
            1 => call!(strip_debug_info()),
            2 => call!(shorten_names()),
            _ => call!(remove_globals(editor.unused_globals())),
        },
        19 => call!(sweep()),
        number => {
            let owners: Vec<Owner> = match number {
                20 | 21 => vec![Owner::Module],
                22 | 23 => globals.into_iter().map(Owner::from).collect(),
                _ => instructions().map(Owner::from).collect(),
            };
            call!(remove_extras(some(
                rng,
                owners.into_iter().flat_map(|it| editor.extras(it).unwrap())
            )))
        }
    }
}
