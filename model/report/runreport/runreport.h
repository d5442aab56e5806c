#pragma once

#include "model/report/comparison/comparison.h"
#include "model/report/status/happenings.h"

namespace leaseline::report {

/// What the author of a report adds to it.
struct ReportRequest {
    static constexpr qsizetype longestTitle = 200;
    static constexpr qsizetype longestNote = 4000;

    QString title;
    /// Each of its lines is a paragraph.
    QString note;
    std::vector<Requirement> requirements;
    std::vector<Comparison::Run> baseline;

    std::optional<Error> problem() const;
};

struct RunReport {
    Document document;
    /// For its picture, which numbers the incidents as the text does.
    Happenings happenings;
};

/// The three answers, for a reader who was not there. It stays a few pages long however much happened.
RunReport reportOf(const Comparison::Run& run, const ReportRequest& request);

} // namespace leaseline::report
