#include "ui/window/exportdialog.h"

#include "ui/timeline/lanes/lanes.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace leaseline::ui {

ExportDialog::ExportDialog(Offer offer, QWidget* parent)
    : QDialog(parent)
    , m_offer(std::move(offer))
    , m_form(new QFormLayout(this))
    , m_format(new QComboBox)
    , m_range(new QComboBox)
    , m_lanes(new QComboBox)
    , m_theme(new QComboBox)
    , m_width(new QSpinBox)
    , m_height(new QSpinBox)
    , m_scale(new QDoubleSpinBox)
    , m_testName(new QLineEdit(m_offer.options.testName))
    , m_path(new QLineEdit(m_offer.options.path))
    , m_remark(new QLabel)
{
    const auto& first = m_offer.options;
    setWindowTitle("Export");
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(620);
    for (const auto& [format, name, title] : formats) {
        if (!m_offer.isComparison || format <= Format::Markdown)
            m_format->addItem(title);
    }
    m_format->setCurrentIndex(int(first.format));
    for (const auto& [description, span] : m_offer.ranges)
        m_range->addItem(description);
    m_lanes->addItem("All that are shown");
    for (const auto& kind : m_offer.isComparison ? std::vector<LaneKind>() : laneKinds())
        m_lanes->addItem("Only: " + kind.title, kind.id);
    for (const auto& choice : first.lanes.lanes()) {
        if (choice.isOfRequest() && !m_offer.isComparison)
            m_lanes->addItem("Only: " + choice.id, choice.id);
    }
    m_lanes->setCurrentIndex(std::max(0, m_lanes->findData(m_offer.laneId)));
    m_theme->addItems({"Light", "Dark"});
    m_theme->setCurrentIndex(first.theme.surface == Theme::dark().surface ? 1 : 0);
    m_width->setRange(ExportOptions::leastWidth, ExportOptions::longestSide);
    m_width->setValue(first.size.width());
    m_height->setRange(0, ExportOptions::longestSide);
    m_height->setSpecialValueText("To fit the lanes");
    m_height->setValue(first.size.height());
    m_height->setSingleStep(200);
    m_width->setSingleStep(100);
    m_scale->setRange(ExportOptions::leastScale, ExportOptions::mostScale);
    m_scale->setSingleStep(0.5);
    m_scale->setValue(first.scale);
    m_remark->setTextFormat(Qt::PlainText);
    m_remark->setWordWrap(true);
    m_remark->setMinimumHeight(36);

    m_form->setContentsMargins(18, 16, 18, 14);
    m_form->setSpacing(9);
    for (const auto& [label, field] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"&Format", m_format},
                                                                 {"&Range", m_range},
                                                                 {"&Lanes", m_lanes},
                                                                 {"&Theme", m_theme},
                                                                 {"&Width", m_width},
                                                                 {"&Height", m_height},
                                                                 {"&Scale", m_scale},
                                                                 {"Test &name", m_testName},
                                                                 {"Save &as", m_path}})
        addRow(label, field);
    auto* buttons = new QDialogButtonBox;
    m_accept = buttons->addButton("Export", QDialogButtonBox::AcceptRole);
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    connect(buttons->addButton("&Browse…", QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            &ExportDialog::browse);
    m_form->addRow(m_remark);
    m_form->addRow(buttons);
    m_accept->setDefault(true);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::formatChanged);
    for (auto* box : {m_width, m_height})
        connect(box, &QSpinBox::valueChanged, this, &ExportDialog::check);
    connect(m_scale, &QDoubleSpinBox::valueChanged, this, &ExportDialog::check);
    for (auto* edit : {m_testName, m_path})
        connect(edit, &QLineEdit::textChanged, this, &ExportDialog::check);
    formatChanged();
}

ExportOptions ExportDialog::options() const
{
    const auto& format = formats.at(size_t(m_format->currentIndex()));
    const auto lane = m_lanes->currentData().toString();
    auto path = m_path->text().trimmed();
    if (path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    // The format's extension is always added, so that an export can't overwrite a recording.
    if (!path.isEmpty() && format.format != Format::Clusterloader
        && formatNamed(QFileInfo(path).suffix()) != format.format)
        path += '.' + QString(format.name);
    return {format.format,
            path,
            {m_width->value(), m_height->value()},
            m_scale->value(),
            m_theme->currentIndex() == 1 ? Theme::dark() : Theme::light(),
            lane.isEmpty() ? m_offer.options.lanes : m_offer.options.lanes.only({lane}),
            m_testName->text(),
            {},
            Paper::A4,
            m_offer.options.runName};
}

Span ExportDialog::range() const
{
    return m_offer.ranges.at(size_t(m_range->currentIndex())).second;
}

void ExportDialog::addRow(const QString& label, QWidget* field)
{
    field->setAccessibleName(QString(label).remove('&'));
    m_form->addRow(label, field);
}

void ExportDialog::formatChanged()
{
    const auto& [format, name, title] = formats.at(size_t(m_format->currentIndex()));
    const bool isPicture = format <= Format::Pdf;
    const bool hasPictures = format <= Format::Html;
    for (const auto& [field, isOfUse] :
         std::initializer_list<std::pair<QWidget*, bool>>{{m_lanes, hasPictures && !m_offer.isComparison},
                                                          {m_theme, hasPictures},
                                                          {m_width, isPicture},
                                                          {m_height, isPicture},
                                                          {m_scale, format == Format::Png},
                                                          {m_testName, format == Format::Clusterloader}})
        m_form->setRowVisible(field, isOfUse);

    auto path = m_path->text();
    if (const auto suffix = QFileInfo(path).suffix(); formatNamed(suffix))
        path.chop(suffix.size() + 1);
    m_path->setText(format == Format::Clusterloader ? path : path + '.' + name);
    check();
    m_form->activate();
    resize(width(), sizeHint().height());
}

void ExportDialog::check()
{
    const auto chosen = options();
    const bool isFolder = chosen.format == Format::Clusterloader;
    const auto problem = chosen.path.isEmpty() ? Error{"Say where to save it."} : chosen.problem();
    const bool replaces = !isFolder && QFileInfo::exists(chosen.path);
    m_remark->setText(problem    ? problem->message
                      : replaces ? "That file exists, and will be replaced."
                      : isFolder ? "The files go into this folder."
                                 : "");
    m_accept->setEnabled(!problem);
    m_accept->setText(replaces ? "Replace" : "Export");
}

void ExportDialog::browse()
{
    const auto chosen = options();
    const auto path = chosen.format == Format::Clusterloader
                          ? QFileDialog::getExistingDirectory(this, "Save into", QFileInfo(chosen.path).path())
                          : QFileDialog::getSaveFileName(this, "Save as", chosen.path, {}, nullptr,
                                                         QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty())
        m_path->setText(path);
}

} // namespace leaseline::ui
