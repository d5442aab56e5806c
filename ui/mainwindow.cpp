#include "ui/mainwindow.h"

#include "model/base/text.h"
#include "ui/export/picture.h"
#include "ui/notices.h"
#include "ui/panels/banner.h"
#include "ui/panels/sidepanel.h"
#include "ui/panels/tilerow.h"
#include "ui/timeline/lanes.h"
#include "ui/timeline/timelineview.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QSplitter>
#include <QStandardPaths>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace leaseline::ui {

namespace {

/// In minutes; 0 is the whole run.
constexpr std::array<std::pair<const char*, int>, 5> rangePresets{
    {{"1 min", 1}, {"5 min", 5}, {"15 min", 15}, {"1 h", 60}, {"All", 0}}};
constexpr int livePreset = 1;

/// In a menu or on a button, an ampersand would mark a shortcut.
QString literal(const QString& text)
{
    return plainLine(text).replace('&', "&&");
}

} // namespace

MainWindow::MainWindow(Session& session, const Theme& theme)
    : m_session(session)
    , m_theme(theme)
    , m_clusterBanner(new Banner(theme, "Cluster notice"))
    , m_fileBanner(new Banner(theme, "Recording notice"))
    , m_resultBanner(new Banner(theme, "Result"))
    , m_tiles(new TileRow(theme))
    , m_view(new TimelineView(theme))
    , m_side(new SidePanel(theme))
    , m_status(new QLabel)
    , m_liveBadge(new QLabel)
    , m_contextButton(new QToolButton)
    , m_ranges(new QActionGroup(this))
    , m_laneActions(new QActionGroup(this))
    , m_pictureActions(new QActionGroup(this))
{
    createBody();
    createMenus();
    createToolBar();
    resize(1600, 1000);

    m_repaint.setSingleShot(true);
    m_repaint.setInterval(400ms);
    connect(&m_repaint, &QTimer::timeout, this, &MainWindow::refresh);
    connect(&session, &Session::changed, this, [this] {
        if (!m_repaint.isActive() && !isMinimized())
            m_repaint.start();
    });
    connect(&session, &Session::replaced, this, &MainWindow::sessionReplaced);
    connect(m_view, &TimelineView::cursorMoved, m_side, [this] { m_side->showMoment(m_view->cursorTime()); });
    connect(m_clusterBanner, &Banner::clicked, &session, &Session::trustSchedulerPods);

    m_announcement.setSingleShot(true);
    m_announcement.setInterval(10s);
    connect(&m_announcement, &QTimer::timeout, m_resultBanner, &QWidget::hide);
    connect(m_resultBanner, &Banner::clicked, m_resultBanner, &QWidget::hide);
    sessionReplaced();
}

void MainWindow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::WindowStateChange && !isMinimized())
        refresh();
    QMainWindow::changeEvent(event);
}

void MainWindow::createBody()
{
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(8);
    splitter->addWidget(m_view);
    splitter->addWidget(m_side);
    splitter->setCollapsible(0, false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({1220, 340});

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(12, 10, 12, 0);
    column->setSpacing(9);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_clusterBanner, m_fileBanner, m_resultBanner, m_tiles})
        column->addWidget(widget);
    column->addWidget(splitter, 1);

    m_status->setTextFormat(Qt::PlainText);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_status->setAccessibleName("Status");
    m_status->setContentsMargins(10, 2, 10, 2);
    m_status->setFont(uiFont(12));
    statusBar()->addWidget(m_status, 1);
    statusBar()->setSizeGripEnabled(false);
}

void MainWindow::createMenus()
{
    auto* file = menuBar()->addMenu("&File");
    file->addAction("&Open recording…", QKeySequence::Open, this, &MainWindow::chooseRecording);
    file->addSeparator();
    m_save =
        file->addAction("&Save picture", QKeySequence::Save, this, [this] { savePictureTo(suggestedPicturePath()); });
    m_pictureActions->addAction(m_save);
    m_pictureActions->addAction(
        file->addAction("Save picture &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &MainWindow::savePictureAs));
    m_copy = file->addAction("&Copy picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, &MainWindow::copyPicture);
    m_pictureActions->addAction(m_copy);
    file->addSeparator();
    file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    auto* view = menuBar()->addMenu("&View");
    for (const auto& [text, minutes] : rangePresets) {
        auto* action = view->addAction(text, QKeySequence(QString("Ctrl+%1").arg(view->actions().size() + 1)), this,
                                       &MainWindow::refresh);
        action->setCheckable(true);
        action->setData(minutes);
        m_ranges->addAction(action);
    }

    view->addSeparator();
    createLanesMenu(*view->addMenu("More &lanes"));

    m_contextMenu = menuBar()->addMenu("&Cluster");
    connect(m_contextMenu, &QMenu::aboutToShow, this, &MainWindow::fillContextMenu);
    fillContextMenu();

    menuBar()->addMenu("&Help")->addAction("&About Leaseline", this, [this] {
        announce(Level::Neutral, "Leaseline " LEASELINE_VERSION ", a flight recorder for a Kubernetes control plane. "
                                 "Free software under the GNU GPL, version 3.");
    });
}

void MainWindow::createLanesMenu(QMenu& menu)
{
    m_laneActions->setExclusive(false);
    for (const auto& lane : optionalLanes()) {
        auto* action = m_laneActions->addAction(lane.title);
        action->setCheckable(true);
        action->setData(lane.id);
        if (lane.needsApiMetrics)
            connect(action, &QAction::triggered, &m_session, &Session::collectApiMetrics);
    }
    menu.addActions(m_laneActions->actions());
    connect(m_laneActions, &QActionGroup::triggered, this, &MainWindow::chooseLanes);
}

void MainWindow::chooseLanes()
{
    m_optionalLanes.clear();
    for (const auto* action : m_laneActions->actions()) {
        if (action->isChecked())
            m_optionalLanes << action->data().toString();
    }
    m_view->setOptionalLanes(m_optionalLanes);
}

void MainWindow::createToolBar()
{
    auto* bar = addToolBar("Main");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    m_contextButton->setAccessibleName("Context");
    m_contextButton->setMenu(m_contextMenu);
    m_contextButton->setPopupMode(QToolButton::InstantPopup);
    m_contextButton->setMinimumWidth(200);
    bar->addWidget(m_contextButton);
    m_liveBadge->setAccessibleName("Live");
    m_liveBadge->setMinimumWidth(96);
    m_liveBadge->setAlignment(Qt::AlignCenter);
    m_liveBadge->setFont(uiFont(13, QFont::DemiBold));
    bar->addWidget(m_liveBadge);
    bar->addActions(m_ranges->actions());
    bar->addSeparator();
    auto* lanes = new QToolButton;
    lanes->setText("More lanes  ▾");
    lanes->setPopupMode(QToolButton::InstantPopup);
    lanes->setMenu(new QMenu(lanes));
    lanes->menu()->addActions(m_laneActions->actions());
    bar->addWidget(lanes);
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    bar->addActions({m_copy, m_save});
}

void MainWindow::fillContextMenu()
{
    m_contextMenu->clear();
    for (const auto& context : m_session.contexts()) {
        const bool isShown = m_session.isRecording() && m_session.feed()->timeline().run.context == plainLine(context);
        auto* action = m_contextMenu->addAction(literal(context), this, [this, context, isShown] {
            if (!isShown)
                m_session.connectTo(context);
        });
        action->setCheckable(true);
        action->setChecked(isShown);
    }
    if (m_contextMenu->isEmpty())
        m_contextMenu->addAction("The kubeconfig has no contexts")->setEnabled(false);
}

void MainWindow::sessionReplaced()
{
    // Nothing may go on looking at the old timeline, or at a place in it.
    m_view->showMessage({}, {});
    m_side->forget();
    const auto presets = m_ranges->actions();
    (m_session.isRecording() ? presets[livePreset] : presets.last())->setChecked(true);
    refresh();
}

void MainWindow::refresh()
{
    static const analysis::Timeline nothing;
    const auto* feed = m_session.feed();
    const auto placeholder = placeholderOf(m_session);
    const auto& timeline = placeholder ? nothing : feed->timeline();
    if (placeholder)
        m_view->showMessage(placeholder->first, placeholder->second);
    else
        m_view->showTimeline(timeline, shownRange());
    m_tiles->showTimeline(timeline);
    m_side->showTimeline(timeline);
    m_side->showMoment(m_view->cursorTime());
    m_pictureActions->setEnabled(!placeholder);
    m_ranges->setEnabled(!placeholder);

    const auto notice = clusterNoticeOf(m_session);
    m_clusterBanner->setMessage(notice.level, notice.text, notice.asksForTrust ? "Trust these pods" : "");
    m_fileBanner->setMessage(Level::Bad, placeholder ? QString() : feed->problem());
    m_status->setText(statusOf(m_session));

    const bool isLive = !placeholder && feed->isLive();
    m_liveBadge->setText(placeholder ? "" : isLive ? "● Live" : "From a file");
    auto colours = m_liveBadge->palette();
    colours.setColor(m_liveBadge->foregroundRole(), isLive ? m_theme.blue : m_theme.muted);
    m_liveBadge->setPalette(colours);

    const auto& context = timeline.run.context;
    const auto name = m_contextButton->fontMetrics().elidedText(context, Qt::ElideMiddle, 320);
    m_contextButton->setText((placeholder
                                  ? "Choose a context"
                                  : literal(name + (timeline.version.isEmpty() ? "" : " · " + timeline.version)))
                             + "  ▾");
    setWindowTitle(placeholder ? "Leaseline" : context + " – Leaseline");
}

Span MainWindow::shownRange() const
{
    const auto* feed = m_session.feed();
    const std::chrono::minutes length(m_ranges->checkedAction()->data().toInt());
    return followedRange(feed->timeline(), length > 0s ? std::optional<Duration>(length) : std::nullopt,
                         feed->isLive());
}

void MainWindow::chooseRecording()
{
    const auto path = QFileDialog::getOpenFileName(this, "Open a recording", Session::recordingsFolder(),
                                                   "Recordings (*.leaseline);;All files (*)");
    if (path.isEmpty())
        return;
    // A look at an old run must not end the one that is being recorded.
    if (!m_session.isRecording()) {
        m_session.open(path);
        return;
    }
    auto* session = new Session(ConnectRequest{.kubeconfig = m_session.kubeconfig()});
    auto* window = new MainWindow(*session, m_theme);
    window->setAttribute(Qt::WA_DeleteOnClose);
    connect(window, &QObject::destroyed, session, &QObject::deleteLater);
    session->open(path);
    window->show();
}

QImage MainWindow::picture() const
{
    auto range = shownRange();
    const auto& timeline = m_session.feed()->timeline();
    range.to = std::min(range.to, timeline.end);
    return renderPicture(
        timeline, range, m_theme,
        {.size = {1600, 1000 + 100 * int(m_optionalLanes.size())}, .scale = 2, .optionalLanes = m_optionalLanes});
}

QString MainWindow::suggestedPicturePath() const
{
    const auto pictures = QStandardPaths::writableLocation(QStandardPaths::PicturesLocation);
    return freshPath(QDir(pictures).exists() ? pictures : QDir::homePath(), m_session.feed()->timeline().run.context,
                     "png");
}

void MainWindow::savePictureTo(const QString& path)
{
    const auto error = savePicture(picture(), path);
    announce(error ? Level::Bad : Level::Good, error ? error->message : "Saved " + QDir::toNativeSeparators(path));
}

void MainWindow::savePictureAs()
{
    QFileDialog dialog(this, "Save the picture", suggestedPicturePath(), "PNG pictures (*.png)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    if (dialog.exec() == QDialog::Accepted)
        savePictureTo(dialog.selectedFiles().first());
}

void MainWindow::copyPicture()
{
    QApplication::clipboard()->setImage(picture());
    announce(Level::Good, "The picture is on the clipboard.");
}

void MainWindow::announce(Level level, const QString& text)
{
    m_resultBanner->setMessage(level, text, "Close");
    level == Level::Bad ? m_announcement.stop() : m_announcement.start();
}

} // namespace leaseline::ui
