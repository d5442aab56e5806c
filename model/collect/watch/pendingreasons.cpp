#include "model/collect/watch/pendingreasons.h"

#include "model/base/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <vector>

namespace leaseline::collect {
namespace {

QString inUsualWords(QString reason)
{
    static const std::vector<std::pair<QRegularExpression, QString>> wordings{
        {QRegularExpression(R"(^node\(s\) had (untolerated )?taint.*)"), "node(s) had untolerated taint(s)"},
        {QRegularExpression(R"(^node\(s\) didn't match (node selector|Pod's node affinity)$)"),
         "node(s) didn't match Pod's node affinity/selector"},
        {QRegularExpression("^Insufficient pods$"), "Too many pods"},
        {QRegularExpression(R"( \(repeated \d+ times\))"), ""},
        {QRegularExpression(R"(^(error while )?running .{1,80}? plugin( for pod "[^"]*")?: )"), ""},
        {QRegularExpression(R"( ?"[^"]*"?)"), ""},
    };
    for (const auto& [pattern, usual] : wordings)
        reason.replace(pattern, usual);
    return plainMessage(reason, 120);
}

} // namespace

QStringList reasonsIn(const QString& message)
{
    // What follows the first sentence is about preemption, and counts the same nodes again.
    static const QRegularExpression list(R"(^(?:0/\d+ nodes are available: *)?(.*?)\.*(?:\. | preemption:|$))");
    // A taint's value or a reason itself may have a comma.
    static const QRegularExpression separator(R"(, (?=\d+ ))");
    static const QRegularExpression counted(R"(^(\d{1,9}) (.+))");
    constexpr qsizetype mostReasons = 8;

    std::vector<std::pair<qint64, QString>> items;
    for (const auto& item : list.match(message).captured(1).split(separator, Qt::SkipEmptyParts)) {
        const auto parts = counted.match(item);
        const auto reason = inUsualWords(parts.hasMatch() ? parts.captured(2) : item);
        auto same = std::ranges::find(items, reason, &std::pair<qint64, QString>::second);
        (same != items.end() ? *same : items.emplace_back(0, reason)).first += parts.captured(1).toInt();
    }
    std::ranges::stable_sort(items, std::greater(), &std::pair<qint64, QString>::first);
    QStringList reasons;
    for (const auto& [nodes, reason] : items) {
        if (!reason.isEmpty() && reasons.size() < mostReasons)
            reasons << reason;
    }
    return reasons.isEmpty() ? QStringList("no reason given") : reasons;
}

} // namespace leaseline::collect
