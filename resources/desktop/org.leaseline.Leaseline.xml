<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-leaseline">
    <comment>Leaseline recording</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.leaseline.Leaseline"/>
    <glob pattern="*.leaseline"/>
    <magic priority="70">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="big32" offset="68" value="0x4c734c6e"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
