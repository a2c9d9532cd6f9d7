// Runs probeMain() in place of the main() of the program that this is preloaded into.

#include <cstdint>
#include <dlfcn.h>
#include <link.h>

static int probeMain(int Argc, char **Argv, char **);

// The function at this offset in the program.
template <typename Function> Function *inExecutable(uintptr_t Offset) {
  uintptr_t Base = 0; // The first object listed is the executable.
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Out) {
        *static_cast<uintptr_t *>(Out) = Info->dlpi_addr;
        return 1;
      },
      &Base);
  return reinterpret_cast<Function *>(Base + Offset);
}

extern "C" int __libc_start_main(void *, int Argc, char **Argv, void *Init, void *Fini,
                                 void *LoaderFini, void *StackEnd) {
  using Start = int(void *, int, char **, void *, void *, void *, void *);
  auto *Real = reinterpret_cast<Start *>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return Real(reinterpret_cast<void *>(probeMain), Argc, Argv, Init, Fini, LoaderFini, StackEnd);
}
