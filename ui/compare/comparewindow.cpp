#include "ui/compare/comparewindow.h"

#include "model/base/text.h"
#include "ui/drawing.h"
#include "ui/export/differences.h"
#include "ui/menus/viewmenu.h"
#include "ui/widgets/menubutton.h"
#include "ui/window/exporter.h"

#include <QActionGroup>
#include <QLabel>
#include <QMenuBar>
#include <QScrollArea>
#include <QSplitter>
#include <QToolBar>
#include <QVBoxLayout>

namespace leaseline::ui {

using report::Comparison;

CompareWindow::CompareWindow(const QStringList& paths, Preferences& preferences)
    : m_preferences(preferences)
    , m_banner(new ResultBanner(preferences.theme()))
    , m_view(new CompareView(preferences.theme(), m_range))
    , m_changes(new QLabel)
    , m_table(new SortedTable(preferences.theme(), "Differences", {}))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Comparison – Leaseline");
    createBody();
    createActions();
    resize(sizeOnScreen(*this));
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &CompareWindow::measureRange);
    connect(&m_range, &ViewRange::moved, this, [this] { m_rest.start(250ms); });
    connect(&preferences, &Preferences::changed, m_view, &CompareView::redraw);

    if (paths.size() > Comparison::mostRuns) {
        m_view->showMessage(QString("At most %1 runs can be compared. Choose fewer.").arg(Comparison::mostRuns));
        return;
    }
    for (const auto& path : paths) {
        auto& feed = *m_feeds.emplace_back(std::make_unique<feed::FileFeed>(path));
        feed.setZone(preferences.zone());
        connect(&feed, &feed::Feed::changed, this, &CompareWindow::feedChanged, Qt::QueuedConnection);
    }
    feedChanged();
}

void CompareWindow::createBody()
{
    auto* scroller = new QScrollArea;
    scroller->setObjectName("card");
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_view);

    m_changes->setAccessibleName("What changed");
    m_changes->setTextFormat(Qt::PlainText);
    m_changes->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_changes->setWordWrap(true);
    m_changes->setFont(uiFont(12));
    m_changes->setIndent(4);
    auto* figures = new QFrame;
    figures->setObjectName("card");
    auto* inFigures = new QVBoxLayout(figures);
    inFigures->setContentsMargins(10, 8, 4, 4);
    inFigures->addWidget(m_changes);
    inFigures->addWidget(m_table, 1);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(scroller);
    splitter->addWidget(figures);
    splitter->setHandleWidth(8);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({6600, 3400});
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(10, 8, 10, 10);
    column->addWidget(m_banner);
    column->addWidget(splitter, 1);
    m_view->setFocus();
}

void CompareWindow::createActions()
{
    auto* bar = addToolBar("Main");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    auto* file = menuBar()->addMenu("&File");
    auto* view = menuBar()->addMenu("&View");

    auto* layouts = new QActionGroup(this);
    for (const auto layout : {ChartLayout::Overlay, ChartLayout::SideBySide}) {
        const bool isOverlay = layout == ChartLayout::Overlay;
        auto* action = layouts->addAction(view->addAction(isOverlay ? "O&verlay" : "&Side by side",
                                                          isOverlay ? Qt::Key_1 : Qt::Key_2, this, [this, layout] {
                                                              m_layout = layout;
                                                              m_view->showCharts(chartsOf(*m_runs, layout));
                                                          }));
        action->setCheckable(true);
        action->setChecked(layout == m_layout);
    }
    bar->addActions(layouts->actions());
    bar->addSeparator();
    m_alignMenu = view->addMenu("&Align on");
    m_alignButton = new MenuButton("Align on", m_alignMenu);
    bar->addWidget(m_alignButton);
    bar->addAction(view->addAction("S&wap", Qt::Key_X, this, [this] {
        // With several runs in the baseline, each takes its turn at being judged.
        auto runs = m_runs->comparison().runs();
        std::rotate(runs.begin(), runs.end() - 1, runs.end());
        compare(runs);
    }));
    bar->addAction(
        view->addAction("A&ll", Qt::CTRL | Qt::Key_5, this, [this] { m_range.choosePreset(ViewRange::wholeRun); }));
    view->addSeparator();
    addRangeActions(*view, m_range, [] { return std::nullopt; });

    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    bar->addAction(file->addAction("&Copy picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] {
        auto options = usualOptions(m_preferences, {});
        options.path.clear();
        m_banner->run(planExport(*m_runs, m_layout, m_range.shown(), options), copyToClipboard);
    }));
    bar->addAction(file->addAction("&Export…", Qt::CTRL | Qt::Key_E, this, &CompareWindow::askWhereToExport));
    file->actions().last()->setIconText("Export…");
    m_actions = file->actions() + view->actions();
    for (auto* action : std::as_const(m_actions))
        action->setEnabled(false);
    file->addAction("C&lose", QKeySequence::Close, this, &QWidget::close);
}

void CompareWindow::feedChanged()
{
    QStringList paths;
    for (const auto& feed : m_feeds)
        paths << feed->path();
    const auto names = Comparison::namesOf(paths);
    std::vector<Comparison::Run> runs;
    for (const auto& feed : m_feeds) {
        const auto& name = names.at(std::ssize(runs));
        if (const auto progress = feed->progress()) {
            m_view->showMessage(QString("Opening %1… %2%").arg(name, QString::number(int(100 * *progress))));
            return;
        }
        if (!feed->problem().isEmpty() || feed->timeline().end == Instant()) {
            m_view->showMessage(
                printable(feed->problem().isEmpty() ? feed->path() + " holds no observations yet." : feed->problem()));
            return;
        }
        runs.push_back({name, feed->snapshot(), feed->timeline().whole()});
    }
    if (runs.empty())
        return;
    m_feeds.clear();
    m_view->showMessage("Comparing…");
    compare(runs);
}

void CompareWindow::compare(const std::vector<Comparison::Run>& runs)
{
    m_comparing.run([runs] { return std::make_shared<const Comparison>(runs, runs.size() - 1); },
                    [this](const auto& comparison) { showComparison(comparison); });
}

void CompareWindow::showComparison(const std::shared_ptr<const Comparison>& comparison)
{
    setWindowTitle(comparison->title() + " – Leaseline");
    for (auto* action : std::as_const(m_actions))
        action->setEnabled(true);
    m_alignMenu->clear();
    for (const auto& alignment : alignmentsOf(*comparison)) {
        const auto key = alignment.kind == Alignment::Kind::Phase
                             ? QKeySequence()
                             : QKeySequence(QString("Ctrl+%1").arg(int(alignment.kind) + 1));
        m_alignMenu->addAction(escapeAmpersands(alignment.name()), key, this, [this, alignment, comparison] {
            m_runs.emplace(comparison, alignment);
            showAligned(false);
        });
    }
    // A swap keeps the alignment and the range.
    const bool isSwap = m_runs.has_value();
    m_runs = AlignedRuns(comparison, isSwap ? m_runs->alignment() : usualAlignmentOf(*comparison));
    showAligned(isSwap);
}

void CompareWindow::showAligned(bool keepsRange)
{
    if (!keepsRange)
        m_range.reset(ViewRange::wholeRun);
    m_range.setRun(m_runs->whole().to, false);
    m_alignButton->setText(
        "Aligned on " + escapeAmpersands(fontMetrics().elidedText(m_runs->alignment().name(), Qt::ElideRight, 240)));
    m_view->showCharts(chartsOf(*m_runs, m_layout));
    measureRange();
}

void CompareWindow::measureRange()
{
    const auto range = m_range.subject();
    m_measuring.run([runs = *m_runs, range] { return runs.narrowedTo(range); },
                    [this, range](const Result<std::shared_ptr<const Comparison>>& narrowed) {
                        if (narrowed) {
                            showFigures(**narrowed, range);
                            return;
                        }
                        m_changes->setText(narrowed.error().message);
                        m_table->setRows({"Figure"}, {});
                    });
}

void CompareWindow::showFigures(const Comparison& comparison, Span range)
{
    const auto table = withChangesFirst(comparison.table(comparison.lastRun()));
    std::vector<SortedTable::Row> rows;
    for (const auto& cells : table.rows) {
        SortedTable::Row row{.tooltip = cells.join('\n')};
        for (const auto& text : cells)
            row.cells.push_back({text, double(rows.size()), table.levelAt(rows.size(), row.cells.size())});
        row.cells.front().number.reset();
        rows.push_back(row);
    }
    m_table->setRows(table.header, rows);
    m_changes->setText((range == m_runs->whole() ? "Figures of the whole runs. "
                                                 : QString("Figures from %1 to %2 of %3. ")
                                                       .arg(m_runs->offsetText(range.from),
                                                            m_runs->offsetText(range.to), m_runs->alignment().name()))
                       + report::describeNoise(comparison.baselineRuns()) + '\n'
                       + comparison.changesOf(comparison.lastRun()).toText());
    m_changes->setAccessibleDescription(m_changes->text());
}

void CompareWindow::askWhereToExport()
{
    const ExportDialog::Offer offer{
        .options = usualOptions(m_preferences, "comparison"),
        .ranges = {{"What is shown", m_range.subject()}, {"All of the runs", m_runs->whole()}},
        .isComparison = true};
    askForExport(offer, m_preferences, this, [this, runs = *m_runs](Span range, const ExportOptions& options) {
        m_banner->run(planExport(runs, m_layout, range, options));
    });
}

} // namespace leaseline::ui
