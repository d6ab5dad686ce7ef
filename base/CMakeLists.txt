if(WIN32)
    set(system_libraries shell32)
else()
    find_package(Threads REQUIRED)
    set(system_libraries ${CMAKE_THREAD_LIBS_INIT} m ${CMAKE_DL_LIBS})
endif()
set(PLEAT_SYSTEM_LIBRARIES ${system_libraries} PARENT_SCOPE)

pleat_layer(base pleat_jansson ${system_libraries})
