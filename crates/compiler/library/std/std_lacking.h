// Stands for the standard headers that Blockwave lacks. Programs often include more than they use,
// so only a use of one of these names is refused.
#pragma once
#include <memory>
#include <thread>

namespace std {

__unsupported__("std::any") struct any;
__unsupported__("std::async") void async(...);
__unsupported__("std::atomic") struct atomic;
__unsupported__("std::atomic") struct atomic_bool;
__unsupported__("std::atomic") struct atomic_int;
__unsupported__("std::condition_variable") struct condition_variable;
__unsupported__("std::execution") struct execution;
__unsupported__("std::filesystem") struct filesystem;
__unsupported__("std::forward_list") struct forward_list;
__unsupported__("std::future") struct future;
__unsupported__("std::locale") struct locale;
__unsupported__("std::lock_guard") struct lock_guard;
__unsupported__("std::mutex") struct mutex;
__unsupported__("std::promise") struct promise;
__unsupported__("std::regex") struct regex;
__unsupported__("std::system_error") struct system_error;
__unsupported__("std::type_info") struct type_info;
__unsupported__("std::unique_lock") struct unique_lock;
__unsupported__("std::valarray") struct valarray;
__unsupported__("std::variant") struct variant;

}  // namespace std
