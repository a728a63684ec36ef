<?php

declare(strict_types=1);

require __DIR__ . '/../tools/autoload.php';
// SEKALI_TEST_LARAVEL may name the `vendor/autoload.php` of another version.
require getenv('SEKALI_TEST_LARAVEL') ?: 'Illuminate/autoload.php';
