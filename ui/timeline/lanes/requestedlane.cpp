#include "ui/timeline/lanes/requestedlane.h"

#include "model/report/status/requesttext.h"
#include "model/report/wording/componenttext.h"
#include "ui/timeline/lanes/metriclane.h"

#include <mutex>

namespace leaseline::ui {

namespace {

Unit unitOfRequest(const MetricRequest& request)
{
    const auto unit = catalog::unitInName(request.name.toLatin1());
    // Seconds in a second, and a date, are no lengths of time.
    const bool isLength =
        !request.name.endsWith("_total") && !request.name.contains("timestamp") && !request.name.contains("start_time");
    return unit == "bytes" ? Unit::Bytes : unit == "seconds" && isLength ? Unit::Seconds : Unit::Number;
}

ChartContent contentOfRequest(const Timeline& timeline, const MetricRequest& request)
{
    const auto metric = std::ranges::find(timeline.requestedMetrics, request, &RequestedMetric::request);
    if (metric == timeline.requestedMetrics.end())
        return {.title = request.id(), .whyEmpty = "not in this recording"};
    const auto status = report::statusOf(*metric, timeline);
    if (!metric->row) {
        const auto unseen = report::whyUnseen(timeline, request.source);
        return {.title = request.id(), .whyEmpty = unseen.isEmpty() ? status.detail : unseen};
    }
    auto content = contentOfMetric(timeline, report::titleOf(*metric), metric->row->row());
    if (content.lines.empty() && status.state == report::RequestStatus::State::Unreadable)
        content.whyEmpty = status.detail;
    else if (content.lines.empty() && metric->row->family().hasSuffixes())
        content.whyEmpty = "it has observed nothing in this run";
    return content;
}

} // namespace

const LaneKind* requestedLane(const QString& id)
{
    static std::mutex mutex;
    static std::map<QString, LaneKind> kinds;
    const std::scoped_lock lock(mutex);
    if (const auto known = kinds.find(id); known != kinds.end())
        return &known->second;
    const auto request = MetricRequest::from(id);
    if (!request)
        return nullptr;
    const auto content = [request = *request](const Timeline& timeline) { return contentOfRequest(timeline, request); };
    return &(kinds[id] = {
                 .id = id, .title = id, .shownAtFirst = true, .chart = ChartSpec{unitOfRequest(*request), 2, content}});
}

} // namespace leaseline::ui
