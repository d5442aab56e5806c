#include "ui/window/comparewindow.h"

#include "model/base/text.h"
#include "ui/menus/viewmenu.h"
#include "ui/window/exporter.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>
#include <QToolBar>
#include <QVBoxLayout>

namespace leaseline::ui {

CompareWindow::CompareWindow(const std::array<QString, 2>& paths, Preferences& preferences)
    : m_preferences(preferences)
    , m_banner(new ResultBanner(preferences.theme()))
    , m_view(new CompareView(preferences.theme(), m_range))
    , m_alignments(new QActionGroup(this))
    , m_exports(new QActionGroup(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Comparison – Leaseline");
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_view);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(12, 10, 12, 12);
    column->addWidget(m_banner);
    column->addWidget(scroller, 1);
    createActions();
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize()));

    for (size_t side = 0; side < 2; ++side) {
        m_feeds.at(side) = std::make_unique<feed::FileFeed>(paths.at(side));
        m_feeds.at(side)->setZone(preferences.zone());
        connect(m_feeds.at(side).get(), &feed::Feed::changed, this, &CompareWindow::feedChanged, Qt::QueuedConnection);
    }
    feedChanged();
}

void CompareWindow::createActions()
{
    auto* file = menuBar()->addMenu("&File");
    m_exports->addAction(file->addAction("&Copy picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] {
        auto options = usualOptions(m_preferences, {});
        options.path.clear();
        m_banner->run(planExport(m_comparison, m_alignment, m_range.shown(), options), copyToClipboard);
    }));
    m_exports->addAction(file->addAction("&Export…", Qt::CTRL | Qt::Key_E, this, &CompareWindow::askWhereToExport));
    file->addAction("C&lose", QKeySequence::Close, this, &QWidget::close);

    auto* view = menuBar()->addMenu("&View");
    for (const auto alignment : {Alignment::Start, Alignment::FirstFailover}) {
        const bool onStart = alignment == Alignment::Start;
        m_alignments
            ->addAction(view->addAction(onStart ? "Align on the &start" : "Align on the first fa&ilover",
                                        Qt::CTRL | (onStart ? Qt::Key_1 : Qt::Key_2), this,
                                        [this, alignment] { align(alignment); }))
            ->setCheckable(true);
    }
    view->addSeparator();
    addRangeActions(*view, m_range, [] { return std::nullopt; });
    m_alignments->setEnabled(false);
    m_exports->setEnabled(false);

    auto* bar = addToolBar("Main");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->addActions(m_alignments->actions());
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    bar->addActions(m_exports->actions());
}

void CompareWindow::feedChanged()
{
    if (!m_feeds[0])
        return;
    const auto names = report::Comparison::namesOf({m_feeds[0]->path(), m_feeds[1]->path()});
    std::array<report::Comparison::Run, 2> runs;
    for (size_t side = 0; side < 2; ++side) {
        const auto& feed = *m_feeds.at(side);
        if (const auto progress = feed.progress()) {
            m_view->showMessage(QString("Opening %1… %2%").arg(names.at(side), QString::number(int(100 * *progress))));
            return;
        }
        if (!feed.problem().isEmpty() || feed.timeline().end == Instant()) {
            m_view->showMessage(
                printable(feed.problem().isEmpty() ? feed.path() + " holds no observations yet." : feed.problem()));
            return;
        }
    }
    for (size_t side = 0; side < 2; ++side) {
        const auto feed = std::move(m_feeds.at(side));
        runs.at(side) = {names.at(side), feed->snapshot(), feed->timeline().whole()};
    }
    m_view->showMessage("Comparing…");
    m_comparing.run([runs] { return std::make_shared<const report::Comparison>(runs); },
                    [this](const auto& comparison) { showComparison(comparison); });
}

void CompareWindow::showComparison(const std::shared_ptr<const report::Comparison>& comparison)
{
    m_comparison = comparison;
    setWindowTitle(m_comparison->title() + " – Leaseline");
    m_exports->setEnabled(true);
    m_alignments->setEnabled(true);
    const bool bothFailOver = SideBySide::canAlignOnFailover(*m_comparison);
    m_alignments->actions().last()->setEnabled(bothFailOver);
    align(bothFailOver ? Alignment::FirstFailover : Alignment::Start);
}

void CompareWindow::align(Alignment alignment)
{
    m_alignment = alignment;
    m_alignments->actions().at(int(alignment))->setChecked(true);
    m_view->showComparison(m_comparison, alignment);
}

void CompareWindow::askWhereToExport()
{
    const ExportDialog::Offer offer{
        .options = usualOptions(m_preferences, "comparison"),
        .ranges = {{"What is shown", m_range.shown()}, {"All of both runs", m_range.bounds()}},
        .isComparison = true};
    askForExport(offer, m_preferences, this, [this, alignment = m_alignment](Span range, const ExportOptions& options) {
        m_banner->run(planExport(m_comparison, alignment, range, options));
    });
}

} // namespace leaseline::ui
