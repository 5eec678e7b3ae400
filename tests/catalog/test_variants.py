"""Invented pairs of titles: look-alikes that must stay apart, and rewordings that must meet."""
# ruff: noqa: E501

import pytest

from b2c_miner import Record, match_probability
from b2c_miner.catalog.matching.verdict import MERGE

DIFFERENT = """
Apple iPhone 15 128GB Black | Apple iPhone 15 256GB Black
Apple iPhone 15 128GB Black | Apple iPhone 15 128GB Blue
Apple iPhone 15 128GB Black | Apple iPhone 14 128GB Black
Apple iPhone 15 128GB Black | Apple iPhone 15 Pro 128GB Black
Apple iPhone 15 Pro 256GB Natural Titanium | Apple iPhone 15 Pro Max 256GB Natural Titanium
Apple iPhone 15 128GB Black | Silicone Case for Apple iPhone 15 128GB Black
Samsung Galaxy S24 256GB Onyx Black | Samsung Galaxy S24+ 256GB Onyx Black
Samsung Galaxy S24 256GB Onyx Black | Samsung Galaxy S23 256GB Onyx Black
Samsung Galaxy A15 128GB 4G Blue | Samsung Galaxy A15 128GB 5G Blue
Google Pixel 8 128GB Obsidian | Google Pixel 8a 128GB Obsidian
Google Pixel 8 128GB Obsidian | Google Pixel 8 128GB Hazel
Sony WH-1000XM5 Wireless Headphones Black | Sony WH-1000XM4 Wireless Headphones Black
Sony WH-1000XM5 Wireless Headphones Black | Sony WF-1000XM5 Wireless Headphones Black
Sony WH-1000XM5 Wireless Headphones Black | Sony WH-1000XM5 Wireless Headphones Silver
Sony WH-1000XM5 Wireless Headphones | Replacement Ear Pads for Sony WH-1000XM5 Wireless Headphones
Acme Zephyr 14" Laptop i5-1335U 16GB 512GB SSD | Acme Zephyr 14" Laptop i7-1355U 16GB 512GB SSD
Acme Zephyr 14" Laptop i5-1335U 16GB 512GB SSD | Acme Zephyr 14" Laptop i5-1335U 8GB 512GB SSD
Acme Zephyr 14" Laptop i5-1335U 16GB 512GB SSD | Acme Zephyr 14" Laptop i5-1335U 16GB 1TB SSD
Acme Zephyr 14" Laptop i5-1335U 16GB 512GB SSD | Acme Monsoon 14" Laptop i5-1335U 16GB 512GB SSD
Dell 14" Laptop i5-1335U 16GB 512GB SSD Silver | Acer 14" Laptop i5-1335U 16GB 512GB SSD Silver
Apple MacBook Air 13 M2 8GB 256GB Midnight | Apple MacBook Air 13 M3 8GB 256GB Midnight
Apple Watch Series 9 GPS 41mm Midnight | Apple Watch Series 9 GPS 45mm Midnight
Apple AirPods Pro (2nd generation) | Apple AirPods Pro (1st generation)
LG OLED C3 55" 4K Smart TV | LG OLED C3 65" 4K Smart TV
LG OLED55C34LA 4K Smart TV | LG OLED65C34LA 4K Smart TV
SanDisk Ultra 64GB microSDXC card | SanDisk Ultra 128GB microSDXC card
Canon EOS R6 Body | Canon EOS R6 Mark II Body
Gigabyte GeForce RTX 4070 Windforce 12GB | Gigabyte GeForce RTX 4070 Ti Windforce 12GB
Anker USB-C Cable 1m Black | Anker USB-C Cable 2m Black
Anker PowerLine A8188011 USB-C Cable 3 ft | Anker PowerLine A8188011 USB-C Cable 6 ft
Bosch Serie 4 Washing Machine 8kg 1400rpm White | Bosch Serie 4 Washing Machine 9kg 1400rpm White
Philips LED Bulb E27 9W Warm White | Philips LED Bulb E14 9W Warm White
Philips LED Bulb E27 9W Warm White | Philips LED Bulb E27 9W Cool White
Duracell Plus AA Batteries 4 Pack | Duracell Plus AA Batteries 12 Pack
Duracell Plus AA Batteries 4 Pack | Duracell Plus AAA Batteries 4 Pack
HP 305 Black Ink Cartridge | HP 305XL Black Ink Cartridge
Coca-Cola Original 330ml Can | Coca-Cola Original 24 x 330ml Cans
Coca-Cola 6 x 330ml | Coca-Cola Zero 6 x 330ml
Coca-Cola 1.5L | Coca-Cola 2L
Lavazza Qualità Rossa Ground Coffee 250g | Lavazza Qualità Rossa Ground Coffee 500g
Lavazza Qualità Rossa Ground Coffee 250g | Lavazza Qualità Oro Ground Coffee 250g
Barilla Spaghetti Pasta 500g | Barilla Fusilli Pasta 500g
Danone Activia Yogurt Strawberry 4 x 125g | Danone Activia Yogurt Vanilla 4 x 125g
Brill Vitamin D3 1000 IU 90 Tablets | Brill Vitamin D3 1000 IU 180 Tablets
Pampers Baby-Dry Nappies Size 4 | Pampers Baby-Dry Nappies Size 5
Nike Air Max 90 Men's Shoes White Size 10 | Nike Air Max 90 Men's Shoes White Size 10.5
Nike Air Max 90 Men's Shoes White | Nike Air Max 90 Women's Shoes White
Nike Air Max 90 Men's Shoes White | Nike Air Max 95 Men's Shoes White
Levi's 501 Original Jeans W32 L32 | Levi's 501 Original Jeans W32 L34
Fernway Organic Cotton T-Shirt Navy M | Fernway Organic Cotton T-Shirt Navy XL
Fernway Rain Poncho - Small | Fernway Rain Poncho - Large
Fernway Memory Foam Mattress Queen | Fernway Memory Foam Mattress King
Fernway Trail Jacket Black | Fernway Trail Jacket Black/Red
Brill Eau de Parfum 50 ml | Brill Eau de Toilette 50 ml
Star Drift (PS5) | Star Drift (PS4)
Lego Technic 42151 Racing Car | Lego Technic 42154 Racing Car
Samsung Galaxy A55 5G | Coque Samsung Galaxy A55 5G
Sony WH-1000XM5 Headphones | Sony WH-1000XM5 Headphones Carrying Case
Dyson V15 Detect Cordless Vacuum Cleaner | Dyson V15 Detect Replacement Filter
Garmin Forerunner 265 Black | Garmin Forerunner 265S Laufuhr schwarz
Canon PG-545 Black Ink Cartridge | Canon PG-545XL Black Ink Cartridge
Xiaomi Redmi Note 13 Pro 8+256GB Black | Xiaomi Redmi Note 13 Pro 12+256GB Black
Heinz Baked Beans 415g | Heinz Baked Beans 415g x 4
Heinz Baked Beans 415g | 3x Heinz Baked Beans 415g
Heinz Tomato Ketchup 460g | Heinz Tomato Ketchup 450g
Heinz Tomato Ketchup 460g | Heinz Organic Tomato Ketchup 460g
Philips Hue White E27 Lampe | Philips Hue White E27 Lampe Doppelpack
Adidas Samba OG White EU 42 | Adidas Samba OG White EU 42 2/3
Levi's 501 Original Jeans 32/32 | Levi's 501 Original Fit Jeans 34/32
Michelin Primacy 4 205/55 R16 91V | Michelin Primacy 4 205/60 R16 92V
"""

SAME = """
Apple iPhone 15 128GB Black | Apple iPhone 15 (128 GB) - Black
Apple iPhone 15 128GB Black | iPhone 15 128GB Schwarz Smartphone
Apple iPhone 15 Pro Max 256GB Blue Titanium | APPLE iPhone 15 Pro Max, 256 GB, Blue Titanium, Unlocked
Samsung Galaxy S24+ 256GB Onyx Black | Samsung Galaxy S24 Plus 256 GB Onyx Black
Sony WH-1000XM5 Wireless Noise Cancelling Headphones - Black | Sony WH1000XM5 Bluetooth Over-Ear Headphones, Black
Acme Zephyr 14" Laptop i5-1335U 16GB 512GB SSD Silver (2024) | Acme Zephyr Notebook 35.6 cm, Intel Core i5-1335U, 16 GB RAM, 512 GB SSD, Silver
Samsung 990 Pro 1TB NVMe SSD | Samsung 990 PRO NVMe M.2 SSD 1000 GB
LG OLED55C34LA 55" 4K Smart TV | LG 55 inch OLED evo C3 Television OLED55C34LA
Bosch WAN28281GB 8kg Washing Machine White | BOSCH Serie 4 WAN28281GB 8 kg 1400 Spin Washing Machine - White
Logitech MX Master 3S Wireless Mouse Graphite | Logitech MX Master 3S - Wireless Performance Mouse, Graphite
Canon EOS R6 Mark II Body | Canon EOS R6 Mark II Mirrorless Camera (Body Only)
Duracell Plus AA Batteries 12 Pack | Duracell Plus AA Alkaline Batteries, Pack of 12
Coca-Cola Zero 6 x 330ml | Coca Cola Zero 330 ml (Pack of 6)
Coca-Cola 1.5L | Coca-Cola 1500 ml
Lavazza Qualità Rossa Ground Coffee 500g | Lavazza Qualita Rossa Coffee, Ground, 0.5 kg
Barilla Spaghetti No. 5 500g | Barilla Pasta Spaghetti n.5 - 500 g
Nike Air Max 90 Men's Shoes White Size 10 | Nike Mens Air Max 90 Trainers - White - Size 10
Fernway Organic Cotton T-Shirt Navy M | Fernway T-Shirt, Organic Cotton, Navy, Medium
Lego Technic 42151 Racing Car | LEGO 42151 Technic Racing Car Building Set
Dyson V15 Detect Absolute Cordless Vacuum Cleaner | DYSON V15 Detect Absolute Akku-Staubsauger
Philips Hue White E27 Smart Bulb 2 Pack | Philips Hue White E27 Smart Bulb, Twin Pack
Seagate IronWolf 4TB NAS HDD ST4000VN006 | Seagate IronWolf ST4000VN006 4 To Disque dur interne 3,5"
Brill Kettle | Brill Kettle
Hand-thrown stoneware mug | Hand Thrown Stoneware Mug
ブリル 電気ケトル 1.2L ホワイト | ブリル 電気ケトル 1.2L ホワイト
"""

LEFT_TO_REVIEW = """
Arla Semi Skimmed Milk 2L | Arla Skimmed Milk 2L
Lavazza Qualità Oro Coffee Beans 250g | Lavazza Qualità Oro Ground Coffee 250g
Nintendo Switch OLED White | Nintendo Switch OLED White + Mario Kart 8
Brother TN-2420 Toner Black | Compatible Brother TN-2420 Toner Black
"""


def probability(line):
    return match_probability(*(Record(title=title) for title in line.split(" | ")))


@pytest.mark.parametrize("line", DIFFERENT.strip().splitlines())
def test_variants_and_look_alikes_stay_apart(line):
    assert probability(line) < 0.5


@pytest.mark.parametrize("line", SAME.strip().splitlines())
def test_one_product_in_other_words_is_recognised(line):
    assert probability(line) >= 0.5


@pytest.mark.parametrize("line", LEFT_TO_REVIEW.strip().splitlines())
def test_a_word_that_may_make_another_product_prevents_a_merge(line):
    assert probability(line) < MERGE
