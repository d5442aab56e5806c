# What is installed, and the Debian package of it.
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${data}/doc/leaseline)
install(TARGETS leaseline)
# A Qt outside the system's folders is still found after installing.
set_target_properties(leaseline PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# In the checkout's own layout, so that the manual's links hold.
install(FILES ../README.md ../LICENSE DESTINATION ${manual})
install(DIRECTORY ../docs DESTINATION ${manual})
install(FILES rbac.yaml DESTINATION ${manual}/resources)

if(NOT UNIX)
    return()
endif()

function(install_link name target folder)
    file(CREATE_LINK ${target} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

# kubectl finds a plugin, and its completion, by these names.
install_link(kubectl-leaseline leaseline ${CMAKE_INSTALL_BINDIR})
install(PROGRAMS completion/kubectl_complete-leaseline TYPE BIN)
install(FILES completion/leaseline.bash DESTINATION ${data}/bash-completion/completions RENAME leaseline)
install(FILES completion/leaseline.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks for a package's files in one folder, and under /usr/local in another.
foreach(folder vendor-completions site-functions)
    install(FILES completion/leaseline.zsh DESTINATION ${data}/zsh/${folder} RENAME _leaseline)
endforeach()

add_custom_command(OUTPUT leaseline.1.gz DEPENDS leaseline
    COMMAND leaseline __man > leaseline.1
    COMMAND gzip -9nf leaseline.1)
add_custom_target(leaseline_man ALL DEPENDS leaseline.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/leaseline.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
foreach(name kubectl-leaseline kubectl_complete-leaseline)
    install_link(${name}.1.gz leaseline.1.gz ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

if(APPLE)
    return()
endif()

set(id org.leaseline.Leaseline)
install(FILES desktop/${id}.desktop DESTINATION ${data}/applications)
install(FILES desktop/${id}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES desktop/${id}.xml DESTINATION ${data}/mime/packages)
install(FILES leaseline.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME ${id}.svg)
install(FILES leaseline.png DESTINATION ${data}/icons/hicolor/128x128/apps RENAME ${id}.png)
install(FILES desktop/copyright DESTINATION ${manual})
# A desktop reads the file types from caches. A package must not hold those: it has triggers for them.
install(CODE "
    if(NOT DEFINED ENV{DESTDIR} AND NOT CMAKE_INSTALL_PREFIX MATCHES _CPack_Packages)
        execute_process(COMMAND update-mime-database \"\${CMAKE_INSTALL_PREFIX}/${data}/mime\" OUTPUT_QUIET ERROR_QUIET)
        execute_process(COMMAND update-desktop-database \"\${CMAKE_INSTALL_PREFIX}/${data}/applications\")
    endif()")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME leaseline)
set(CPACK_PACKAGE_CONTACT "Leaseline maintainers" CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
# Debian wants a changelog in each package. Its one entry names this version.
string(TIMESTAMP built "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/changelog "leaseline (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
    "  * Version ${PROJECT_VERSION}. The git history has the changes.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${built}\n")
execute_process(COMMAND gzip -9nf changelog WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${manual})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "flight recorder and dashboard for a Kubernetes control plane")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Leaseline follows etcd, the API servers, the controller-manager and the
schedulers through a load test. It says whether the run met the objectives,
what limited it, and what broke. It needs a kubeconfig, and it only reads.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, where dpkg-shlibdeps can't see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins, libssl3 | libssl3t64, fonts-inter, ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qt6-wayland, bash-completion")
include(CPack)
