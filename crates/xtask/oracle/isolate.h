// Gives each file a process of its own, since LLVM aborts on some inputs.

#include "llvm/Support/raw_ostream.h"

#include <sys/wait.h>
#include <unistd.h>

// Prints the row of an invalid file unless `Report` ends its process with 0.
template <typename Function> void isolate(const char *Path, Function Report) {
  if (access(Path, R_OK) != 0) {
    perror(Path);
    _exit(2);
  }
  int Status = 0;
  if (fork() == 0)
    Report();
  wait(&Status);
  if (Status != 0) {
    llvm::outs() << "invalid\t" << Path << "\n";
    llvm::outs().flush();
  }
}
