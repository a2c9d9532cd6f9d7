// Reads each line of the file that it is given as a module of its own, and prints one line for
// each: the parser's complaint after `error: `, or else the module's last function.

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"

#include <fstream>

using namespace llvm;

int main(int, char **Arguments) {
  LLVMContext Context;
  std::ifstream Lines(Arguments[1]);
  for (std::string Line; std::getline(Lines, Line);) {
    SMDiagnostic Complaint;
    std::unique_ptr<Module> Read = parseAssemblyString(Line, Complaint, Context);
    std::string Answer;
    raw_string_ostream Out(Answer);
    if (!Read)
      Out << "error: " << Complaint.getMessage();
    else if (!Read->empty())
      Out << Read->getFunctionList().back();
    std::replace(Answer.begin(), Answer.end(), '\n', ' ');
    outs() << Answer << '\n';
  }
}
