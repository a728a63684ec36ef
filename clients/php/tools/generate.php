<?php

declare(strict_types=1);

// Rewrites the generated sources from the OpenAPI document of the built server.

use Sekali\Tools\Generator;
use Sekali\Tools\Server;

require __DIR__ . '/autoload.php';

$files = (new Generator((new Server())->document()))->files();
foreach (array_keys(Generator::filesOnDisk()) as $path) {
    unlink(Generator::SOURCES . "/$path");
}
foreach ($files as $path => $text) {
    $file = Generator::SOURCES . "/$path";
    if (!is_dir(dirname($file))) {
        mkdir(dirname($file));
    }
    file_put_contents($file, $text);
}
echo 'Wrote ', count($files), " files in clients/php/src.\n";
