#pragma once

#include "ci/gate.hpp"
#include "doctor/snapshot.hpp"
#include "output/out_folder.hpp"
#include "output/progress_bar.hpp"
#include "pipeline/judge.hpp"

namespace datavet::cli {

/// Recognises the dataset. If that fails because its files are Git LFS pointers, the Error says so.
Check open_check(std::shared_ptr<const Source> source, const std::string& path, const Settings& settings);

/// What check, merge and smoke set up before they read a sample, so that a wrong flag fails at once.
struct Run {
  /// The results go to --out, or else to `default_subfolder` of the usual place.
  Run(std::shared_ptr<const Source> source, std::string dataset_path, const Settings& settings,
      std::string_view default_subfolder = "");

  /// Adds the doctor's findings, if the settings ask for them.
  void ask_doctor(FurtherFindings& found) const;
  /// Adds the doctor's findings, and those of a smoke test on the kept samples, if the settings ask for them.
  void run_doctor_and_smoke_test(Judge& judge, FurtherFindings& found);

  const std::string path;
  Check check;
  const std::optional<doctor::Snapshot> machine;
  ci::Gate gate;
  OutFolder out;
  ProgressBar bar;
  const Progress progress = std::bind_front(&ProgressBar::show, &bar);
};

}  // namespace datavet::cli
