// Lists the intrinsics of the libLLVM it is linked to, one a line:
//
//   NAME <tab> OVERLOADED (0 or 1) <tab> ATTRIBUTES <tab> SIGNATURE
//
// src/intrinsics.rs describes the notation and merges the releases.

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using Descriptor = Intrinsic::IITDescriptor;

namespace {

#if LLVM_VERSION_MAJOR >= 23
void printSlot(raw_ostream &Out, Descriptor Slot) {
  auto [Shape, Element] = Slot.getOverloadConstraints();
  const char *Notation[][3] = {{"T", "V", nullptr}, {"I", "I^", "I_"}, {"F", "F^", "F_"}, {nullptr, "P^", "P"}};
  const char *Letters = Notation[Element][Shape];
  if (!Letters)
    report_fatal_error("unknown kind of overloaded slot");
  Out << Letters[0] << Slot.getOverloadIndex() << Letters + 1;
}

// LLVM 23 renamed these.
#define Argument Overloaded
#define ExtendArgument Extend
#define TruncArgument Trunc
#define VecElementArgument VecElement
#define Subdivide2Argument Subdivide2
#define Subdivide4Argument Subdivide4
#define SameVecWidthArgument SameVecWidth
#define getArgumentNumber getOverloadIndex
#define getOverloadArgNumber getOverloadIndex
#define getRefArgNumber getRefOverloadIndex
#define Integer_Width IntegerWidth
#define Vector_Width VectorWidth
#define Pointer_AddressSpace PointerAddressSpace
#define Struct_NumElements StructNumElements
#else
void printSlot(raw_ostream &Out, Descriptor Slot) {
  switch (Slot.getArgumentKind()) {
  case Descriptor::AK_Any: Out << 'T'; break;
  case Descriptor::AK_AnyInteger: Out << 'I'; break;
  case Descriptor::AK_AnyFloat: Out << 'F'; break;
  case Descriptor::AK_AnyVector: Out << 'V'; break;
  case Descriptor::AK_AnyPointer: Out << 'P'; break;
  case Descriptor::AK_MatchType: Out << '='; break;
  }
  Out << Slot.getArgumentNumber();
}
#endif

// Prints the type at the front of Table, a tree in prefix order, and drops it.
// The switch has no default, so a release that adds a kind fails to compile.
void printType(raw_ostream &Out, ArrayRef<Descriptor> &Table) {
  Descriptor Next = Table.front();
  Table = Table.drop_front();
  switch (Next.Kind) {
  case Descriptor::Void: Out << 'v'; break;
  case Descriptor::VarArg: Out << "..."; break;
  case Descriptor::MMX: Out << 'M'; break;
  case Descriptor::AMX: Out << 'A'; break;
  case Descriptor::Token: Out << 't'; break;
  case Descriptor::Metadata: Out << 'm'; break;
  case Descriptor::Half: Out << 'h'; break;
  case Descriptor::BFloat: Out << 'b'; break;
  case Descriptor::Float: Out << 'f'; break;
  case Descriptor::Double: Out << 'd'; break;
  case Descriptor::Quad: Out << 'q'; break;
  case Descriptor::PPCQuad: Out << 'Q'; break;
  case Descriptor::Integer: Out << 'i' << Next.Integer_Width; break;
  case Descriptor::ExtendArgument: Out << 'E' << Next.getArgumentNumber(); break;
  case Descriptor::TruncArgument: Out << 'R' << Next.getArgumentNumber(); break;
  case Descriptor::VecElementArgument: Out << 'L' << Next.getArgumentNumber(); break;
  case Descriptor::Subdivide2Argument: Out << 'D' << Next.getArgumentNumber(); break;
  case Descriptor::Subdivide4Argument: Out << 'G' << Next.getArgumentNumber(); break;
  case Descriptor::VecOfBitcastsToInt: Out << 'B' << Next.getArgumentNumber(); break;
  case Descriptor::Argument: printSlot(Out, Next); break;
  case Descriptor::VecOfAnyPtrsToElt:
    Out << 'O' << Next.getOverloadArgNumber() << '/' << Next.getRefArgNumber();
    break;
  case Descriptor::SameVecWidthArgument:
    Out << 'W' << Next.getArgumentNumber() << '[';
    printType(Out, Table);
    Out << ']';
    break;
  case Descriptor::Vector:
    Out << (Next.Vector_Width.isScalable() ? "<n" : "<") << Next.Vector_Width.getKnownMinValue() << 'x';
    printType(Out, Table);
    Out << '>';
    break;
  case Descriptor::Struct:
    Out << '{';
    for (unsigned Field = 0; Field < Next.Struct_NumElements; ++Field)
      printType(Out << (Field ? "," : ""), Table);
    Out << '}';
    break;
  case Descriptor::Pointer:
    Out << 'p' << Next.Pointer_AddressSpace;
#if LLVM_VERSION_MAJOR == 16
    printType(nulls(), Table); // The pointee.
#endif
    break;
#if LLVM_VERSION_MAJOR == 16
  case Descriptor::PtrToArgument:
  case Descriptor::PtrToElt: Out << "p?"; break;
  case Descriptor::AnyPtrToElt: Out << 'U' << Next.getOverloadArgNumber(); break;
#else
  case Descriptor::AArch64Svcount: Out << 'S'; break;
#endif
#if LLVM_VERSION_MAJOR <= 20
  case Descriptor::HalfVecArgument: Out << 'H' << Next.getArgumentNumber() << "/2"; break;
#elif LLVM_VERSION_MAJOR <= 22
  case Descriptor::OneNthEltsVecArgument:
    Out << 'H' << Next.getRefArgNumber() << '/' << Next.getVectorDivisor();
    break;
#else
  case Descriptor::OneNthEltsVec:
    Out << 'H' << Next.getOverloadIndex() << '/' << Next.getVectorDivisor();
    break;
  case Descriptor::Match: Out << '=' << Next.getOverloadIndex(); break;
  case Descriptor::WasmExternref:
  case Descriptor::WasmFuncref: Out << 'S'; break;
#endif
  }
}

void printSignature(raw_ostream &Out, Intrinsic::ID Id) {
  SmallVector<Descriptor> Entries;
  Intrinsic::getIntrinsicInfoTableEntries(Id, Entries);
  ArrayRef<Descriptor> Table = Entries;
  printType(Out, Table);
  Out << '(';
  for (const char *Separator = ""; !Table.empty(); Separator = ",")
    printType(Out << Separator, Table);
  Out << ')';
}

// Two bits for each location of LLVM 22. One that a release lacks is other memory.
uint64_t packEffects(MemoryEffects Effects) {
  uint64_t Bits = Effects.toIntValue();
#if LLVM_VERSION_MAJOR <= 20
  return (Bits & 0xF) | (Bits >> 4) * 0x550;
#elif LLVM_VERSION_MAJOR == 21
  return (Bits & 0x3F) | (Bits >> 6) * 0x540;
#else
  return Bits;
#endif
}

void printAttribute(raw_ostream &Out, Attribute It) {
  Out << Attribute::getNameFromAttrKind(It.getKindAsEnum());
  if (It.hasAttribute(Attribute::Memory))
    Out << '=' << packEffects(It.getMemoryEffects());
  else if (It.isIntAttribute())
    Out << '=' << It.getValueAsInt();
#if LLVM_VERSION_MAJOR >= 19
  else if (It.isConstantRangeAttribute())
    Out << '=' << It.getRange().getLower() << ',' << It.getRange().getUpper();
#endif
  else if (!It.isEnumAttribute())
    report_fatal_error("unknown kind of attribute");
}

void printAttributes(raw_ostream &Out, LLVMContext &Context, Intrinsic::ID Id) {
#if LLVM_VERSION_MAJOR <= 20
  AttributeList Attributes = Intrinsic::getAttributes(Context, Id);
#else
  // The type only sizes `range` attributes, so any with enough integers does.
  Type *Wide = Type::getInt64Ty(Context);
  FunctionType *Dummy = FunctionType::get(Wide, SmallVector<Type *>(256, Wide), false);
  AttributeList Attributes = Intrinsic::getAttributes(Context, Id, Dummy);
#endif
  ListSeparator Positions(";");
  for (AttributeSet Position : Attributes) {
    Out << Positions;
    ListSeparator Words(" ");
    for (Attribute It : Position)
      printAttribute(Out << Words, It);
  }
}

} // namespace

int main() {
  LLVMContext Context;
  for (Intrinsic::ID Id = 1; Id < Intrinsic::num_intrinsics; ++Id) {
    outs() << Intrinsic::getBaseName(Id) << '\t' << Intrinsic::isOverloaded(Id) << '\t';
    printAttributes(outs(), Context, Id);
    outs() << '\t';
    printSignature(outs(), Id);
    outs() << '\n';
  }
}
