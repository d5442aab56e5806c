#include "ui/window/exporter.h"

#include "model/report/formats/summarydocument.h"
#include "model/report/wording/wording.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QStandardPaths>

namespace leaseline::ui {

ExportOptions usualOptions(const Preferences& preferences, const QString& name)
{
    const QStringList folders{preferences.values().exportFolder,
                              QStandardPaths::writableLocation(QStandardPaths::PicturesLocation)};
    const auto folder = std::ranges::find_if(folders, [](const QString& each) { return QFileInfo(each).isDir(); });
    return {.path = freshPath(folder != folders.end() ? *folder : QDir::homePath(), name, "png"),
            .size = {1600, 0},
            .scale = 2,
            .theme = preferences.theme()};
}

void askForExport(ExportDialog::Offer offer, Preferences& preferences, QWidget* parent,
                  const std::function<void(Span, const ExportOptions&)>& start)
{
    auto* dialog = new ExportDialog(std::move(offer), parent);
    QObject::connect(dialog, &QDialog::accepted, parent, [=, &preferences] {
        const auto options = dialog->options();
        preferences.change(
            [&](Preferences::Values& values) { values.exportFolder = QFileInfo(options.path).absolutePath(); });
        start(dialog->range(), options);
    });
    dialog->show();
}

QString copyToClipboard(const Output& output)
{
    QApplication::clipboard()->setImage(output.image);
    return "The picture is on the clipboard.";
}

void Exporter::savePicture()
{
    m_banner.run(planExport(m_dashboard.timeline(), m_dashboard.range().subject(), options()));
}

void Exporter::copyPicture(const QString& laneId)
{
    auto chosen = options();
    chosen.path.clear();
    if (!laneId.isEmpty())
        chosen.lanes = chosen.lanes.only({laneId});
    m_banner.run(planExport(m_dashboard.timeline(), m_dashboard.range().subject(), chosen), copyToClipboard);
}

void Exporter::copySummary()
{
    m_summarizing.run(
        [timeline = m_dashboard.timeline(), range = m_dashboard.range().subject()] {
            return toMarkdown(report::documentOf(analysis::summarize(*timeline, range), *timeline));
        },
        [this](const QString& markdown) {
            QApplication::clipboard()->setText(markdown);
            m_banner.announce(Level::Good, "The summary is on the clipboard, as Markdown.");
        });
}

void Exporter::ask(const QString& laneId)
{
    const auto timeline = m_dashboard.timeline();
    const auto& range = m_dashboard.range();
    ExportDialog::Offer offer{.options = options(), .laneId = laneId};
    for (const auto& [name, span] : {std::pair(range.selection() ? "The selection" : "What is shown", range.subject()),
                                     {"The whole run", timeline->whole()}})
        offer.ranges.emplace_back(name + (": " + report::describeRange(*timeline, span)), span);
    askForExport(offer, m_preferences, &m_dashboard, [this, timeline](Span span, const ExportOptions& chosen) {
        m_banner.run(planExport(timeline, span, chosen));
    });
}

void Exporter::askForReport()
{
    if (m_reportDialog == nullptr) {
        m_reportDialog = new ReportDialog(m_preferences, &m_dashboard);
        QObject::connect(m_reportDialog, &QDialog::accepted, &m_banner, [this] {
            m_preferences.change([&](Preferences::Values& values) {
                values.exportFolder = QFileInfo(m_reportDialog->path()).absolutePath();
            });
            m_banner.run(m_reportDialog->plan());
        });
    }
    const auto timeline = m_dashboard.timeline();
    const auto& range = m_dashboard.range();
    std::vector<ReportDialog::Choice> choices{{"The whole run", timeline->whole()}};
    // Most reports are about the whole run, so only a selection comes before that.
    if (const auto shown = range.subject(); shown != timeline->whole())
        choices.insert(range.selection() ? choices.begin() : choices.end(),
                       {(range.selection() ? "The selection: " : "What is shown: ")
                            + report::formatMoment(*timeline, shown.from) + " to "
                            + report::formatMoment(*timeline, shown.to),
                        shown});
    for (const auto& phase : timeline->phasesIn(timeline->whole()))
        choices.push_back({"Phase: " + phase.name, phase.span, phase.name});

    auto usual = options();
    usual.theme = Theme::light();
    usual.lanes = m_preferences.values().lanes.front().withRequests(timeline->run.metricRequests);
    m_reportDialog->offer(timeline, choices, usual);
    m_reportDialog->show();
}

ExportOptions Exporter::options() const
{
    auto usual = usualOptions(m_preferences, m_dashboard.timeline()->run.context);
    usual.lanes = m_dashboard.lanes();
    usual.runName = report::Comparison::namesOf({m_session.feed()->path()}).first();
    return usual;
}

} // namespace leaseline::ui
