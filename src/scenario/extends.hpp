#pragma once

#include "scenario/scenario.hpp"
#include "text/files.hpp"

// `extends`: a scenario takes the keys that it does not state from other files.
namespace gputco {

/// The files that a document names under `extends`.
[[nodiscard]] std::vector<std::string> files_extended_by(const Document& document);

/// The document and all that it extends, each after the files that it extends itself. Throws InputError for a
/// cycle, or a file that is missing.
[[nodiscard]] std::vector<Document> with_extended_files(const Document& document, Files& files);

/// Gives `own` each key, option and range of `shared` that it does not state itself. With `shared_currency`,
/// that is not the currency of `own`, and no amount can be taken over.
void inherit(Scenario& own, const Scenario& shared, const std::optional<Currency>& shared_currency,
             Problems& problems);

}  // namespace gputco
