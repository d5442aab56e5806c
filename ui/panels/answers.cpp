#include "ui/panels/answers.h"

#include "model/analysis/causes/incidents/incidents.h"
#include "model/base/text.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::ui {

namespace {

/// A view that has not moved for this long is at rest.
constexpr auto restTime = 120ms;

QString caveatOn(const Timeline& timeline)
{
    QStringList sentences;
    for (const auto& [proof, what] : {std::pair(analysis::proofOfIncidents(timeline, timeline.whole()), "Incidents"),
                                      {analysis::proofOfBottlenecks(timeline, timeline.whole()), "Bottlenecks"}}) {
        if (!proof.isExact())
            sentences << QString("%1 may have gone unseen, as %2.").arg(what, report::textOf(proof.reason));
    }
    return sentences.join(' ');
}

std::shared_ptr<const Answers> completed(Answers answers)
{
    const auto& timeline = *answers.timeline;
    answers.summary = analysis::summarize(timeline, answers.summary.range);
    const auto& summary = answers.summary;
    answers.trouble = report::troubleByView(summary, timeline);
    answers.stages = report::podStagesIn(timeline, summary.range);
    if (!answers.happenings) {
        answers.happenings = std::make_shared<const report::Happenings>(
            summary.range == timeline.whole() ? report::happeningsOf(summary.incidents, summary.bottlenecks, timeline)
                                              : report::happeningsOf(timeline));
        answers.caveat = caveatOn(timeline);
    }
    return std::make_shared<const Answers>(std::move(answers));
}

} // namespace

QString Answers::rangeName() const
{
    const auto range = summary.range;
    const auto length = formatDuration(range.length() > 10s ? std::chrono::round<std::chrono::seconds>(range.length())
                                                            : range.length());
    if (!isSelection && range == timeline->whole())
        return (isPresent ? "the run so far, " : "the whole run, ") + length;
    return isPresent ? "the last " + length
                     : report::formatMoment(*timeline, range.from) + " to " + report::formatMoment(*timeline, range.to);
}

Answerer::Answerer(const ViewRange& range)
    : m_range(range)
{
    m_next.setSingleShot(true);
    connect(&m_next, &QTimer::timeout, this, &Answerer::ask);
    for (const auto signal : {&ViewRange::moved, &ViewRange::selected})
        connect(&range, signal, this, [this] { m_next.start(restTime); });
}

void Answerer::setTimeline(std::shared_ptr<const Timeline> timeline)
{
    m_timeline = std::move(timeline);
    if (m_timeline == nullptr) {
        m_task.cancel();
        m_isBusy = false;
        m_pause = 0s;
        if (std::exchange(m_answers, nullptr) != nullptr)
            emit answered();
    } else if (!m_next.isActive()) {
        m_next.start(toTimeout(m_pause > 0s ? m_pause - m_sinceAsked.elapsed() * 1ms : 0s));
    }
}

void Answerer::ask()
{
    if (m_isBusy)
        m_next.start(restTime);
    if (m_isBusy || m_timeline == nullptr || m_range.subject().length() <= 0s)
        return;
    const bool isSelection = m_range.selection().has_value();
    Answers question{
        m_timeline, {m_range.subject()}, isSelection, m_range.isLive() && m_range.isFollowing() && !isSelection};
    if (m_answers != nullptr && m_answers->timeline == m_timeline) {
        question.happenings = m_answers->happenings;
        question.caveat = m_answers->caveat;
    }
    m_isBusy = true;
    m_sinceAsked.start();
    m_task.run([question] { return completed(question); },
               [this](const std::shared_ptr<const Answers>& answers) {
                   m_isBusy = false;
                   m_pause = std::clamp<Duration>(30 * m_sinceAsked.elapsed() * 1ms, 1s, 10s);
                   m_answers = answers;
                   emit answered();
               });
}

} // namespace leaseline::ui
