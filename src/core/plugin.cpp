#include "core/plugin.hpp"

#include <dlfcn.h>

#include "core/refuse.hpp"

namespace cityties {

void* load_plugin_object(std::string_view name) {
  void* library = dlopen(fmt::format("libcityties_{}.so", name).c_str(), RTLD_LAZY);
  void* entry = library != nullptr ? dlsym(library, "cityties_plugin") : nullptr;
  if (entry == nullptr) {
    refuse(
        "This needs {0}, which cannot be loaded: {1}. Install a cityties that was built with {0}.",
        name, dlerror());
  }
  return reinterpret_cast<void* (*)()>(entry)();
}

}  // namespace cityties
