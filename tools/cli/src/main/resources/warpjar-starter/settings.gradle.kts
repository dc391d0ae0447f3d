pluginManagement {
    repositories {
        mavenLocal { content { includeGroup("dev.warpjar") } }
        mavenCentral()
        gradlePluginPortal()
    }
}

dependencyResolutionManagement {
    repositories {
        mavenLocal { content { includeGroup("dev.warpjar") } }
        mavenCentral()
    }
}

rootProject.name = "@name@"
