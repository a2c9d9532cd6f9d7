//! What an instruction does, and the words that refine it.

use Opcode::*;

named_enum! {
    /// An instruction's operation, in the order of LLVM 22's own list. Later ones go last.
    pub enum Opcode {
        Ret = "ret",
        Br = "br",
        Switch = "switch",
        IndirectBr = "indirectbr",
        Invoke = "invoke",
        Resume = "resume",
        Unreachable = "unreachable",
        CleanupRet = "cleanupret",
        CatchRet = "catchret",
        CatchSwitch = "catchswitch",
        CallBr = "callbr",
        FNeg = "fneg",
        Add = "add",
        FAdd = "fadd",
        Sub = "sub",
        FSub = "fsub",
        Mul = "mul",
        FMul = "fmul",
        UDiv = "udiv",
        SDiv = "sdiv",
        FDiv = "fdiv",
        URem = "urem",
        SRem = "srem",
        FRem = "frem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        Alloca = "alloca",
        Load = "load",
        Store = "store",
        GetElementPtr = "getelementptr",
        Fence = "fence",
        AtomicCmpXchg = "cmpxchg",
        AtomicRMW = "atomicrmw",
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FPToUI = "fptoui",
        FPToSI = "fptosi",
        UIToFP = "uitofp",
        SIToFP = "sitofp",
        FPTrunc = "fptrunc",
        FPExt = "fpext",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
        CleanupPad = "cleanuppad",
        CatchPad = "catchpad",
        ICmp = "icmp",
        FCmp = "fcmp",
        Phi = "phi",
        Call = "call",
        Select = "select",
        VAArg = "va_arg",
        ExtractElement = "extractelement",
        InsertElement = "insertelement",
        ShuffleVector = "shufflevector",
        ExtractValue = "extractvalue",
        InsertValue = "insertvalue",
        LandingPad = "landingpad",
        Freeze = "freeze",
    }
}

impl Opcode {
    /// Whether the instruction ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Ret | Br | Switch | IndirectBr | Invoke | Resume | Unreachable)
            || matches!(self, CleanupRet | CatchRet | CatchSwitch | CallBr)
    }

    /// Whether this is an arithmetic or bitwise operation on two values.
    #[inline]
    pub fn is_binary(self) -> bool {
        matches!(
            self,
            Add | FAdd | Sub | FSub | Mul | FMul | UDiv | SDiv | FDiv | URem | SRem | FRem
        ) || matches!(self, Shl | LShr | AShr | And | Or | Xor)
    }

    /// Whether this converts a value to another type.
    #[inline]
    pub fn is_cast(self) -> bool {
        matches!(self, Trunc | ZExt | SExt | FPToUI | FPToSI | UIToFP | SIToFP | FPTrunc | FPExt)
            || matches!(self, PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
    }

    /// Whether this is `call`, `invoke` or `callbr`.
    #[inline]
    pub fn is_call_like(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }
}

named_enum! {
    /// A promise that lets the optimiser assume more about an instruction.
    pub enum Flag {
        /// Implies `nusw`, which is set with it.
        InBounds = "inbounds",
        NoUnsignedSignedWrap = "nusw",
        NoUnsignedWrap = "nuw",
        NoSignedWrap = "nsw",
        Exact = "exact",
        Disjoint = "disjoint",
        SameSign = "samesign",
        Reassociate = "reassoc",
        NoNans = "nnan",
        NoInfinities = "ninf",
        NoSignedZeros = "nsz",
        AllowReciprocal = "arcp",
        Contract = "contract",
        ApproximateFunctions = "afn",
        /// Last, as text has it after the flags of fast math.
        NonNegative = "nneg",
    }
}

enum_set! {
    /// A set of [`Flag`]s.
    pub struct Flags(u16) of Flag;
}

impl Flags {
    /// The seven flags that `fast` stands for.
    pub const FAST_MATH: Self = Self::of(&[
        Flag::Reassociate,
        Flag::NoNans,
        Flag::NoInfinities,
        Flag::NoSignedZeros,
        Flag::AllowReciprocal,
        Flag::Contract,
        Flag::ApproximateFunctions,
    ]);
}

named_enum! {
    /// Something optional that an instruction spells out, other than a [`Flag`].
    pub enum Qualifier {
        Align = "align",
        Volatile = "volatile",
        /// An ordering on a load or a store.
        Atomic = "atomic",
        SyncScope = "syncscope",
        Weak = "weak",
        /// Also `musttail` and `notail`.
        Tail = "tail",
        /// A calling convention.
        CallingConvention = "cc",
        /// `inalloca` or `swifterror` on an `alloca`, or `cleanup` on a `landingpad`.
        Role = "role",
    }
}

enum_set! {
    /// A set of [`Qualifier`]s.
    pub struct Qualifiers(u8) of Qualifier;
}

named_enum! {
    /// The condition of an `icmp` or an `fcmp`.
    pub enum Predicate {
        Eq = "eq",
        Ne = "ne",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Oeq = "oeq",
        One = "one",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        Ord = "ord",
        Ueq = "ueq",
        Une = "une",
        Uno = "uno",
        False = "false",
        True = "true",
    }
}

impl Predicate {
    /// Whether `opcode` takes this condition. `ugt` and its kin suit both comparisons.
    pub fn suits(self, opcode: Opcode) -> bool {
        match opcode {
            Opcode::ICmp => self <= Self::Ule,
            Opcode::FCmp => self >= Self::Ugt,
            _ => false,
        }
    }
}
