<?php

// Usage: php lock.php get|release NAME

use Illuminate\Contracts\Console\Kernel;
use Illuminate\Support\Facades\Cache;

require 'vendor/autoload.php';
$app = require 'bootstrap/app.php';
$app->make(Kernel::class)->bootstrap();

[, $action, $name] = $argv;
echo json_encode(Cache::lock($name, 600, 'laravel-owner')->$action());
