<?php

declare(strict_types=1);

// Loads the package, its tools and its tests in a checkout, where Composer has not run.

spl_autoload_register(function (string $class): void {
    foreach (['Sekali\\Tools\\' => 'tools', 'Sekali\\Tests\\' => 'tests', 'Sekali\\' => 'src'] as $prefix => $folder) {
        $file = __DIR__ . "/../$folder/" . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
        if (str_starts_with($class, $prefix) && is_file($file)) {
            require $file;

            return;
        }
    }
});
