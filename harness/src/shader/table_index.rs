//! Finds indices past the end of a texture table before anything is drawn.
//!
//! The renderer pads a short table by repeating it, so such an index would draw the wrong texture
//! with no error. Constant indices are checked wherever they are. An index that comes from a
//! uniform is followed through variables, calls and varyings, but not into or past a branch, which
//! may be there to guard it.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use naga::{
    AddressSpace, Expression, Function, GlobalVariable, Handle, LocalVariable, ShaderStage,
    Statement, Type, TypeInner,
};

use super::program::{Binding, Program, name_of};
use crate::scene::Value;

const MAX_CALLS: u32 = 1000;

/// The scalars of a value that are known, by their paths into it.
type Known = BTreeMap<Vec<u32>, f64>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Global(Handle<GlobalVariable>),
    /// A local variable, with the number of the call that owns it.
    Local(u32, Handle<LocalVariable>),
}

#[derive(Clone)]
enum Operand {
    Data(Known),
    Pointer(Variable, Vec<u32>),
}

/// Follows one draw or dispatch through its stages, in order.
/// `length` gives the number of textures in a table, and `lookup` the values of uniforms.
pub fn check_indices<'a>(
    stages: &[&Program],
    length: &dyn Fn(&Binding) -> Option<usize>,
    lookup: &dyn Fn(&str) -> Option<&'a Value>,
) -> Result<()> {
    let mut bindings = stages.iter().flat_map(|program| &program.bindings);
    if bindings.all(|binding| binding.count.is_none()) {
        return Ok(());
    }
    let mut varyings = HashMap::new();
    let mut entries: Vec<_> = (stages.iter())
        .flat_map(|program| {
            program
                .module
                .entry_points
                .iter()
                .map(move |entry| (program, entry))
        })
        .collect();
    entries.sort_by_key(|(_, entry)| entry.stage != ShaderStage::Vertex);
    for (program, entry) in entries {
        let mut interpreter = Interpreter {
            program,
            length,
            memory: HashMap::new(),
            calls: 0,
        };
        let module = &program.module;

        for function in module
            .functions
            .iter()
            .map(|it| it.1)
            .chain([&entry.function])
        {
            interpreter.check_constants(function)?;
        }
        for (handle, global) in module.global_variables.iter() {
            if global.space == AddressSpace::Uniform {
                let name = name_of(module, handle).unwrap_or_default();
                interpreter.memory.insert(
                    Variable::Global(handle),
                    uniform(module, global.ty, &name, lookup),
                );
            }
        }
        let mut arguments = vec![Known::new(); entry.function.arguments.len()];
        for input in program.inputs(entry.stage) {
            let known = varyings.remove(&input.location).unwrap_or_default();
            put(
                &mut arguments[input.path[0] as usize],
                &input.path[1..],
                known,
            );
        }
        let result = interpreter.call(
            &entry.function,
            arguments.into_iter().map(Operand::Data).collect(),
        )?;
        for output in program.outputs(entry.stage) {
            varyings.insert(output.location, part(&result, &output.path));
        }
    }
    Ok(())
}

fn part(whole: &Known, path: &[u32]) -> Known {
    let inside = |(at, value): (&Vec<u32>, &f64)| Some((at.strip_prefix(path)?.into(), *value));
    whole.iter().filter_map(inside).collect()
}

fn put(whole: &mut Known, path: &[u32], part: Known) {
    whole.retain(|at, _| !at.starts_with(path));
    whole.extend(
        part.into_iter()
            .map(|(at, value)| ([path, &at].concat(), value)),
    );
}

fn compose(parts: impl Iterator<Item = Known>) -> Known {
    let mut whole = Known::new();
    for (index, part) in (0..).zip(parts) {
        put(&mut whole, &[index], part);
    }
    whole
}

fn scalar(value: Option<f64>) -> Known {
    value.map(|value| (Vec::new(), value)).into_iter().collect()
}

fn uniform<'a>(
    module: &naga::Module,
    ty: Handle<Type>,
    name: &str,
    lookup: &dyn Fn(&str) -> Option<&'a Value>,
) -> Known {
    match (&module.types[ty].inner, lookup(name)) {
        (TypeInner::Struct { members, .. }, _) => compose(
            members
                .iter()
                .map(|it| uniform(module, it.ty, it.name.as_deref().unwrap_or(name), lookup)),
        ),
        (TypeInner::Scalar(_), Some(value)) => scalar(value.0.first().copied()),
        (TypeInner::Vector { .. }, Some(value)) => {
            compose(value.0.iter().map(|&it| scalar(Some(it))))
        }
        _ => Known::new(),
    }
}

struct Interpreter<'a> {
    program: &'a Program,
    length: &'a dyn Fn(&Binding) -> Option<usize>,
    memory: HashMap<Variable, Known>,
    calls: u32,
}

struct CallFrame<'a> {
    number: u32,
    function: &'a Function,
    arguments: Vec<Operand>,
    results: HashMap<Handle<Expression>, Operand>,
}

impl Interpreter<'_> {
    fn check(
        &self,
        function: &Function,
        access: Handle<Expression>,
        base: Handle<Expression>,
        index: f64,
    ) -> Result<()> {
        let is_base =
            |it: &&Binding| function.expressions[base] == Expression::GlobalVariable(it.variable);
        if let Some(table) = self.program.bindings.iter().find(is_base)
            && let Some(length) = table.count.and((self.length)(table))
            && !(0.0..length as f64).contains(&index)
        {
            let name = &table.name;
            let message = format!(
                "index {index} is out of range of `{name}`; expected less than {length}, the number of its textures"
            );
            return Err(self.program.locator.error(
                function.expressions.get_span(access),
                Some(name),
                message,
            ));
        }
        Ok(())
    }

    fn check_constants(&self, function: &Function) -> Result<()> {
        for (handle, expression) in function.expressions.iter() {
            match *expression {
                Expression::AccessIndex { base, index } => {
                    self.check(function, handle, base, index.into())?
                }
                Expression::Access { base, index } => {
                    if let Some(index) = self.constant(&function.expressions[index]) {
                        self.check(function, handle, base, index)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn constant(&self, expression: &Expression) -> Option<f64> {
        let module = &self.program.module;
        let initial = |init: Handle<Expression>| self.constant(&module.global_expressions[init]);
        match *expression {
            Expression::Literal(naga::Literal::U32(value)) => Some(value.into()),
            Expression::Literal(naga::Literal::I32(value)) => Some(value.into()),
            Expression::Constant(handle) => initial(module.constants[handle].init),
            Expression::Override(handle) => {
                let constant = &module.overrides[handle];
                let given = self.program.constants.get(constant.name.as_ref()?);
                given.copied().or_else(|| initial(constant.init?))
            }
            _ => None,
        }
    }

    fn operand(&self, call: &CallFrame, handle: Handle<Expression>) -> Operand {
        match call.function.expressions[handle] {
            Expression::FunctionArgument(index) => call.arguments[index as usize].clone(),
            Expression::GlobalVariable(it) => Operand::Pointer(Variable::Global(it), Vec::new()),
            Expression::LocalVariable(it) => {
                Operand::Pointer(Variable::Local(call.number, it), Vec::new())
            }
            ref other => (call.results.get(&handle).cloned())
                .unwrap_or_else(|| Operand::Data(scalar(self.constant(other)))),
        }
    }

    fn data(&self, call: &CallFrame, handle: Handle<Expression>) -> Known {
        match self.operand(call, handle) {
            Operand::Data(known) => known,
            Operand::Pointer(variable, path) => self
                .memory
                .get(&variable)
                .map(|whole| part(whole, &path))
                .unwrap_or_default(),
        }
    }

    fn evaluate(&self, call: &CallFrame, handle: Handle<Expression>) -> Result<Operand> {
        Ok(Operand::Data(match call.function.expressions[handle] {
            Expression::AccessIndex { base, index } => match self.operand(call, base) {
                Operand::Data(known) => part(&known, &[index]),
                Operand::Pointer(variable, path) => {
                    return Ok(Operand::Pointer(variable, [&path[..], &[index]].concat()));
                }
            },
            Expression::Access { base, index } => {
                if let Some(&index) = self.data(call, index).get(&[][..]) {
                    self.check(call.function, handle, base, index)?;
                }
                Known::new()
            }
            Expression::Load { pointer } => self.data(call, pointer),
            Expression::As { expr, .. } => {
                let mut known = self.data(call, expr);
                known.retain(|_, value| value.fract() == 0.0 && *value >= 0.0);
                known
            }
            Expression::Compose { ty, ref components }
                if matches!(
                    self.program.module.types[ty].inner,
                    TypeInner::Struct { .. }
                ) =>
            {
                compose(components.iter().map(|&it| self.data(call, it)))
            }
            _ => Known::new(),
        }))
    }

    fn call(&mut self, function: &Function, arguments: Vec<Operand>) -> Result<Known> {
        self.calls += 1;
        let mut call = CallFrame {
            number: self.calls,
            function,
            arguments,
            results: HashMap::new(),
        };
        Ok(self.block(&mut call, &function.body)?.unwrap_or_default())
    }

    /// What the function returns, if it ends in this block.
    fn block(&mut self, call: &mut CallFrame, block: &naga::Block) -> Result<Option<Known>> {
        for statement in block {
            match statement {
                Statement::Emit(range) => {
                    for handle in range.clone() {
                        call.results.insert(handle, self.evaluate(call, handle)?);
                    }
                }
                Statement::Block(inner) => {
                    if let Some(result) = self.block(call, inner)? {
                        return Ok(Some(result));
                    }
                }
                &Statement::Store { pointer, value } => {
                    let value = self.data(call, value);
                    match self.operand(call, pointer) {
                        Operand::Pointer(variable, path) => {
                            put(self.memory.entry(variable).or_default(), &path, value)
                        }
                        Operand::Data(_) => self.forget_variables(),
                    }
                }
                Statement::Call {
                    function,
                    arguments,
                    result,
                } if self.calls < MAX_CALLS => {
                    let arguments = arguments.iter().map(|&it| self.operand(call, it)).collect();
                    let known = self.call(&self.program.module.functions[*function], arguments)?;
                    call.results
                        .extend(result.map(|handle| (handle, Operand::Data(known))));
                }
                Statement::Return { value } => {
                    return Ok(Some(
                        value.map(|it| self.data(call, it)).unwrap_or_default(),
                    ));
                }
                _ => {
                    self.forget_variables();
                    return Ok(Some(Known::new()));
                }
            }
        }
        Ok(None)
    }

    fn forget_variables(&mut self) {
        let globals = &self.program.module.global_variables;
        self.memory.retain(|variable, _| matches!(*variable, Variable::Global(it) if globals[it].space == AddressSpace::Uniform));
    }
}
